"""Whole jobs in large applications, maximised at 1080p, against blind keys and against a look by stock rapidocr.

Run it as root on an idle machine, after benchmarks/windows.py:
  .venv/bin/python benchmarks/actions.py [JOB...] [--by act sdk run routine] [--scale 10] [--repeat 3]
"""

import argparse
import contextlib
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from unittest import mock

from peers import stock_ocr
from windows import start_maximised

# isort: split
from support.assistant import Served
from support.process import COMMAND, eventually
from support.rig import Rig

from mio_cua import Call, Session
from mio_cua.core.keys import parse_chord
from mio_cua.steps.printer import as_step

_WORDS = "amber basalt cedar delta ember fjord garnet harbour indigo juniper kestrel lagoon meadow nickel".split()
_PHRASES = [*_WORDS, "季度报告", "请在周五之前确认", "naïve café", "Привет", "2027-03-14", "€1,250.00", "送货地址"]
_KEYSYMS = {"enter": "Return", "pagedown": "Next", "pageup": "Prior", "backspace": "BackSpace", "f5": "F5"}


@dataclass
class Job:
    """Calls for a window that is open, and the test of their outcome, which is given what they returned."""

    calls: list[Call]
    is_right: Callable[[str], bool]
    against_keys: bool  # the peer is xdotool; otherwise it is one look by rapidocr


def _keys(*names: str) -> list[Call]:
    return [Call(tool="key", args={"keys": name}) for name in names]


def _text(text: str) -> Call:
    return Call(tool="type", args={"text": text})


def _table(rows: int) -> list[list[str]]:
    draw = random.Random(rows)
    return [
        [f"Order {number}", " ".join(draw.sample(_WORDS, 2)), str(draw.randint(1, 90)), f"{draw.randint(9, 999)}.25"]
        for number in range(1, rows + 1)
    ]


def sheet(rig: Rig, scale: int) -> Job:
    """37 keyboard actions in Calc. They add a column of formulas, three rows and a total, and format three cells."""
    rows, file = _table(300 * scale), rig.folder / "orders.csv"
    with file.open("w", newline="") as out:
        csv.writer(out).writerows(
            [["Order", "Item", "Count", "Price", "Due", "Note"], *(row + row[2:] for row in rows)]
        )
    profile = f"-env:UserInstallation={(rig.folder / 'converter').as_uri()}"

    def convert(source: Path, to: str) -> None:
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", rig.folder, source]
        subprocess.run(command, check=True, capture_output=True)

    convert(file, "ods")
    start_maximised(rig, "libreoffice --nologo --calc orders.ods")
    calls = [*_keys("ctrl+home", "ctrl+right", "right"), _text("Total"), *_keys("enter")]
    for row in (2, 3, 4):
        calls += [_text(f"=C{row}*D{row}"), *_keys("enter")]
    calls += [*_keys("ctrl+home", "shift+right", "ctrl+b", "pagedown", "pagedown", "ctrl+home", "ctrl+down", "down")]
    for name, count in (("Late one", "7"), ("Spare", "12"), ("Returns", "3")):
        calls += [_text(name), *_keys("tab"), _text(count), *_keys("enter")]
    calls += [_text("=SUM(C2:C11)"), *_keys("enter", "ctrl+home", "down", "ctrl+i", "ctrl+s")]
    assert len(calls) == 37
    written = (saved := file.with_suffix(".ods")).stat().st_mtime

    def is_right(output: str) -> bool:
        eventually(lambda: saved.stat().st_mtime > written)
        time.sleep(1)
        convert(saved, "csv")
        found = list(csv.reader(file.read_text().splitlines()))
        added = [["Late one", "7"], ["Spare", "12"], ["Returns", "3"], [str(sum(int(r[2]) for r in rows[:10])), ""]]
        total = int(rows[2][2]) * float(rows[2][3])
        return [row[:2] for row in found[-4:]] == added and float(found[3][6]) == total

    return Job(calls, is_right, against_keys=True)


def prose(rig: Rig, scale: int) -> Job:
    """2,600 characters of mixed script, typed into Mousepad."""
    draw, file = random.Random(scale), rig.folder / "notes.txt"
    lines = (" ".join(draw.choices(_PHRASES, k=draw.randint(4, 30))) for _ in range(60 * scale))
    text = "\n".join(lines)[: min(2600 * scale, 20_000)]
    file.touch()
    start_maximised(rig, "mousepad notes.txt")

    def is_right(output: str) -> bool:
        rig.desktop.keyboard.press(rig.runtime.keyboard_window(), parse_chord("ctrl+s"))
        return bool(eventually(lambda: file.read_text() == text))

    return Job([_text(text)], is_right, against_keys=True)


def _open_orders(rig: Rig, rows: list[list[str]]) -> None:
    button = "<button onclick='document.title = `Chose ${this.closest(`tr`).rowIndex}`'>Open</button>"
    body = "".join(f"<tr><td>{'<td>'.join(row)}<td>{button}" for row in rows)
    style = "<style>body {font: 15px sans-serif} td {padding: 4px 30px; border-bottom: 1px solid #ccc}</style>"
    page = (
        f"<title>Orders</title>{style}<h1>Orders</h1><table><tr><th>Order<th>Item<th>Count<th>Price<th>{body}</table>"
    )
    (rig.folder / "orders.html").write_text(f"<!doctype html>{page}")
    start_maximised(rig, f"chromium {rig.folder / 'orders.html'}")


def read_all(rig: Rig, scale: int) -> Job:
    """All of a page of 600 rows."""
    _open_orders(rig, rows := _table(600 * scale))

    def is_right(output: str) -> bool:
        found = [line.split("\t")[:4] for line in output.splitlines() if line.startswith("Order ")]
        return found == rows[: len(found)] and len(found) >= min(len(rows), 100)  # a reply holds only the first part

    return Job([Call(tool="read_all", args={"max_chars": 200_000})], is_right, against_keys=False)


def far_row(rig: Rig, scale: int) -> Job:
    """A scroll to row 577 of that page, and a click on its button."""
    _open_orders(rig, _table(600 * scale))
    name = f"Order {577 * scale}"
    calls = [Call(tool="scroll", args={"until": name}), Call(tool="click", args={"target": "Open", "near": name})]

    def is_right(output: str) -> bool:
        return bool(eventually(lambda: any(w.title.startswith(f"Chose {577 * scale} ") for w in rig.desktop.windows())))

    return Job(calls, is_right, against_keys=False)


JOBS = {job.__name__: job for job in (sheet, prose, read_all, far_row)}
Work = Callable[[], str]


@contextlib.contextmanager
def by_act(rig: Rig, calls: list[Call]) -> Iterator[Work]:
    with contextlib.closing(Served()) as served:
        served.do("observe_scene")

        def work() -> str:
            result = served.do("act", steps=[{"tool": call.tool, **call.args} for call in calls])
            return result.text.replace("\\n", "\n").replace("\\t", "\t").rpartition("\n")[0]

        yield work


@contextlib.contextmanager
def by_sdk(rig: Rig, calls: list[Call]) -> Iterator[Work]:
    with Session() as session:
        session.observe()
        yield lambda: "".join(session.call(call.tool, **call.args).output or "" for call in calls)


def _command(*words: object) -> str:
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def by_run(rig: Rig, calls: list[Call]) -> Iterator[Work]:
    yield lambda: _command("run", "; ".join(map(as_step, calls)))


@contextlib.contextmanager
def by_routine(rig: Rig, calls: list[Call]) -> Iterator[Work]:
    """The routine is made from the last run, which `--by run` has just recorded."""
    _command("gen-routine", "last", "-o", file := rig.folder / "routine.yaml")
    yield lambda: _command("run", "--routine", file)


@contextlib.contextmanager
def by_xdotool(rig: Rig, calls: list[Call]) -> Iterator[Work]:
    def work() -> str:
        for call in calls:
            keys = [
                _KEYSYMS.get(key, key if len(key) == 1 else key.title()) for key in call.args.get("keys", "").split("+")
            ]
            words = (
                ["key", "+".join(keys).replace("Ctrl", "ctrl")] if call.tool == "key" else ["type", call.args["text"]]
            )
            subprocess.run(["xdotool", *words], check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
        rig.desktop.wait_idle(rig.runtime.keyboard_window(), 30)  # until the application has taken them all
        return ""

    yield work


WAYS = {way.__name__.removeprefix("by_"): way for way in (by_act, by_sdk, by_run, by_routine, by_xdotool)}


def measure(name: str, way: str, scale: int) -> tuple[float, bool, float | None]:
    """Return the seconds that the job takes, whether it came out right, and a look's seconds if that is its peer."""
    shutil.rmtree(folder := Path.home() / "work", ignore_errors=True)  # the same each time, as a routine expects
    folder.mkdir()
    with (
        mock.patch("mio_cua.desktop.linux.x11.virtual.SIZE", (1920, 1080)),
        contextlib.closing(Rig(folder)) as rig,
        mock.patch.dict(os.environ, rig.env),
    ):
        job, look_s = JOBS[name](rig, scale), None
        if not job.against_keys:
            image = rig.runtime.observer.capture().composed().image
            look_s = min(_seconds(lambda: stock_ocr()(image))[0] for _ in range(2))
        with WAYS[way](rig, job.calls) as work:
            time.sleep(1)
            seconds, output = _seconds(work)
        return seconds, job.is_right(output), look_s


def _seconds(work: Callable[[], object]) -> tuple[float, str]:
    start = time.perf_counter()
    output = work()
    return time.perf_counter() - start, str(output)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--by", nargs="+", choices=WAYS, default=["act", "xdotool"])
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--repeat", type=int, default=1)
    options, all_right = parser.parse_args(), True
    for name in options.jobs:
        has_steps, by_keys = name != "read_all", name in ("sheet", "prose")
        ways = [way for way in options.by if (by_keys or way != "xdotool") and (has_steps or way in ("act", "sdk"))]
        runs = {way: [measure(name, way, options.scale) for _ in range(options.repeat)] for way in ways}
        for way, results in runs.items():
            times, rights, looks = zip(*results, strict=True)
            peer_s = median(run[0] for run in runs["xdotool"]) if "xdotool" in runs else looks[0] and median(looks)
            ratios = f", {median(times) / peer_s:.2f} of its peer's (worst {max(times) / peer_s:.2f})" if peer_s else ""
            print(
                f"{name} by {way}: {median(times):.2f} s{ratios}; right in {sum(rights)} of {len(rights)}", flush=True
            )
            all_right &= all(rights) or way == "xdotool"
    return all_right


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, HOME=home, MIO_CUA_CONFIRM_TIMEOUT_S="1"):
        sys.exit(not main())
