"""How long commands take to start, and to get through many rows or files, in starts of a bare Python.

Run it after scripts/check.py, on an idle machine:  .venv/bin/python benchmarks/startup.py
"""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support.assistant import Served  # noqa: E402
from support.process import COMMAND  # noqa: E402


def command(*words: str, status: int = 0, shows: str = "") -> None:
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True)
    assert done.returncode == status and shows in done.stdout + done.stderr, done


def first_row(*words: str) -> None:
    """Run a batch until it hands its first row to a worker."""
    started = Path(".results.jsonl.started")
    process = subprocess.Popen([*COMMAND, "batch", *words, "-o", "results.jsonl"], stderr=subprocess.DEVNULL)
    while not started.exists():
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    started.unlink()


def write_inputs(home: Path) -> None:
    for number in range(20):
        shutil.copytree(ROOT / "artifacts/v1", home / f".mio_cua/artifacts/20270101-1200{number:02}-abcdef")
    steps = ["open calculator", 'type "${amount}"', 'expect "${amount}"']
    Path("routine.yaml").write_text(
        json.dumps({"version": 2, "variables": {"name": "a", "amount": "1"}, "steps": steps})
    )
    for count in (10_000, 100_001):
        Path(f"{count}.csv").write_text("name,amount\n" + "".join(f"Customer {n},{n}.50\n" for n in range(count)))
        lines = ({"instruction": f'open calculator; type "{n}"; expect "{n}"'} for n in range(count))
        Path(f"{count}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    draw = random.Random(1)
    for number in range(20_000):
        (folder := home / f"Documents/{number // 2000}/{number // 100}").mkdir(parents=True, exist_ok=True)
        words = draw.choices(["invoice", "delivery", "合同", "März", "2027"], k=300)
        (folder / f"{number}.txt").write_text(" ".join(words) + " needle" * (number == 19_999))


def main() -> None:
    def report(name: str, work: Callable[[], object], runs: int, unit_s: float = 0) -> float:
        times = []
        for _ in range(runs):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        print(f"{name}: {median(times):.3f} s, {median(times) / (unit_s or median(times)):.0f} starts", flush=True)
        return median(times)

    write_inputs(Path.cwd())
    measure = partial(report, unit_s=report("python", lambda: subprocess.run([sys.executable, "-c", ""]), 9))
    measure("history", lambda: command("history", shows="SUCCESS"), 9)
    measure("observe --image", lambda: command("observe", "--image", str(ROOT / "artifacts/v1/looks/0002.png")), 9)
    for count, run in ((10_000, first_row), (100_001, partial(command, "batch", status=2, shows="more than"))):
        measure(f"a batch of {count} rows", partial(run, "--routine", "routine.yaml", "--rows", f"{count}.csv"), 3)
        measure(f"a batch of {count} lines of steps", partial(run, f"{count}.jsonl"), 3)
    with contextlib.closing(Served("--desktop", "virtual")) as served:
        served.do("list_windows")
        measure("call", lambda: command("call", "list_windows"), 9)
        search = ("call", "search_files", "path=Documents", "pattern=needle")
        measure("a search of 20,000 files", lambda: command(*search, shows="19999.txt"), 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["HOME"] = folder
        main()
