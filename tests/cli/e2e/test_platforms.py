"""What each platform would install. It asks the package index, and installs nothing."""

import os
import subprocess
import sys

import pytest
from support.process import ROOT

OWN = {
    "x86_64-pc-windows-msvc": {"comtypes", "pyvda", "onnxruntime-directml", "mss"},
    "aarch64-apple-darwin": {"xa11y", "pynput", "pyobjc-framework-quartz", "onnxruntime"},
    "x86_64-manylinux_2_28": {"python-xlib", "dbus-fast", "onnxruntime"},
}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize("platform", OWN)
def test_dependencies_resolve_to_wheels_and_each_platform_gets_only_its_own(platform, python):
    compile_ = ["pip", "compile", "--quiet", "--no-header", "--no-annotate", "--only-binary", ":all:"]
    target = ["--python-platform", platform, "--python-version", python, "-c", ROOT / "constraints.txt"]
    env = os.environ | {
        "UV_CACHE_DIR": str(ROOT / ".cache/uv"),
        "MACOSX_DEPLOYMENT_TARGET": "14.0",
        "UV_PYTHON": sys.executable,
        "UV_PYTHON_DOWNLOADS": "never",
    }
    done = subprocess.run(
        [sys.executable, "-m", "uv", *compile_, *target, ROOT / "pyproject.toml"],
        env=env,
        capture_output=True,
        text=True,
    )
    names = {line.partition("==")[0] for line in done.stdout.splitlines()}
    assert names & set().union(*OWN.values()) == OWN[platform], done.stderr
