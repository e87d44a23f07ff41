"""Memory and start-up, measured on the real command and real applications.

Run it after benchmarks/windows.py:  .venv/bin/python benchmarks/footprint.py
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from actions import sheet  # noqa: E402
from support.applications import pin_applications  # noqa: E402
from support.endpoint import Endpoint, calls  # noqa: E402
from support.rig import Rig  # noqa: E402

from mio_cua.steps.printer import as_step  # noqa: E402

COMMAND = (sys.executable, "-m", "mio_cua")
HEAVY = {"onnxruntime", "rapidocr", "openai", "cv2", "numpy"}


def peak_mb(*arguments: str | Path) -> float:
    """The command's own peak resident memory. Applications and the X server are not counted."""
    report = "import atexit, runpy; atexit.register(lambda: print(open('/proc/self/status').read()));"
    code = report + "runpy.run_module('mio_cua', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return int(done.stdout.partition("VmHWM:")[2].split()[0]) / 1024


def page_of_text(path: Path) -> Path:
    page = Image.new("RGB", (1920, 1080), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    for row in range(40):
        for column in range(4):
            ImageDraw.Draw(page).text((20 + 480 * column, 26 * row), f"Order {row}{column} was shipped", "black", font)
    page.save(path)
    return path


def fifty_steps() -> float:
    """Peak memory, for a model that takes notes as it calculates."""
    with contextlib.closing(Endpoint()) as endpoint:
        sums = [calls(("note", {"text": f"added {n}"}), ("type", {"text": f"{n}+"})) for n in range(1, 50)]
        finish = calls(("done", {"summary": "", "evidence": [{"text": str(sum(range(50)))}]}))
        endpoint.script = [calls(("launch", {"command": "galculator"})), *sums, finish]
        return peak_mb("run", "Add 1 to 49", "--base-url", endpoint.url, "--model", "gpt-4o", "--desktop", "virtual")


def sheet_at_4k() -> float:
    """Peak memory, for keys, paging and menus in Calc."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        mock.patch("mio_cua.desktop.linux.x11.virtual.SIZE", (3840, 2160)),
        contextlib.closing(Rig(Path(folder))) as rig,
        mock.patch.dict(os.environ, rig.env),
    ):
        steps = [as_step(call) for call in sheet(rig, 1).calls]
        return peak_mb("run", "; ".join([*steps, *['press pagedown; click "Format"; press esc'] * 5]))


def loaded_by_help() -> set[str]:
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    return HEAVY & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith(("MIO_CUA_", "OPENAI_"))]:
            del os.environ[name]
        os.environ["HOME"] = home
        (pinned := Path(home, ".pinned")).mkdir()
        os.environ.update(pin_applications(pinned))
        model_memory = fifty_steps()
        memory = {
            "the five smoke tasks": peak_mb("smoke", ROOT / "smoke"),
            "50 steps with a model that takes images": model_memory,
            "observing a 1920x1080 page of text": peak_mb("observe", "--image", page_of_text(Path(home, "page.png"))),
            "Calc maximised at 4K": sheet_at_4k(),
        }
    for name, megabytes in memory.items():
        print(f"peak resident memory, {name}: {megabytes:.0f} MB (limit 400)")
    heavy = loaded_by_help()
    print(f"--help loads: {', '.join(sorted(heavy)) or 'none'} of {', '.join(sorted(HEAVY))}")
    sys.exit(max(memory.values()) >= 400 or bool(heavy))


if __name__ == "__main__":
    main()
