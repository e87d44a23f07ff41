"""Installed outside the checkout, from a wheel and from a git URL. The git URL installs what is committed."""

import json
import os
import subprocess
import sys

import pytest
from support.process import ROOT

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]


def uv(*arguments):
    env = os.environ | {"UV_CACHE_DIR": str(ROOT / ".cache/uv")}
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], env=env, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_a_task(home, source):
    if source == "wheel":
        uv("build", "--out-dir", home / "dist", ROOT)
    origin = next(home.glob("dist/*.whl")).as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, home / "env")
    uv("pip", "install", "--python", home / "env", f"mio-cua[vision,gpu] @ {origin}")

    def installed(*arguments):
        return subprocess.run(
            [home / "env/bin/mio-cua", *arguments], stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    result = json.loads(installed("run", "打开计算器；输入“6*7”；点击“=”；确认“42”", "--json"))
    assert (result["status"], result["verified"]) == ("SUCCESS", True)
    installed("replay", "last", "--html", "run.html")
    assert "function build()" in (home / "run.html").read_text()
    assert "PASS editor" in installed("smoke", "--only", "editor")
    assert "deepseek" in installed("providers")
    installed("browser", "setup", "--yes")
    assert (home / ".mio_cua/browser/extension/_locales/zh_CN/messages.json").is_file()
