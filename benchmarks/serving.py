"""What a server adds to a direct call, and its memory over 5,000 calls.

Run it after scripts/check.py, on an idle machine:  .venv/bin/python benchmarks/serving.py
"""

import contextlib
import functools
import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.assistant import Assistant, Served
from support.rig import Rig

from mio_cua import Session

CLICKS, CALLS = 60, 5000


def overhead(served: Served, exits: contextlib.ExitStack) -> bool:
    """The ways take turns, and each click changes the display."""
    start = time.perf_counter()
    stdio = exits.enter_context(contextlib.closing(Assistant.over_stdio()))
    print(f"From starting mio-cua-mcp to its first answer: {time.perf_counter() - start:.1f} s")
    session = exits.enter_context(Session(window="galculator"))
    ways = {
        "direct": functools.partial(session.call, "click"),
        "stdio": functools.partial(stdio.do, "click"),
        "MCP over HTTP": functools.partial(exits.enter_context(contextlib.closing(served.assistant())).do, "click"),
        "REST": functools.partial(served.do, "click"),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for digit, (name, click) in zip(itertools.cycle("12345"), [*ways.items()] * (CLICKS + 3)):
        session.click("AC")
        time.sleep(0.5)
        start = time.perf_counter()
        assert "display" in repr(click(target=digit))
        times[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(taken[3:]) for name, taken in times.items()}
    for name, median in medians.items():
        print(f"{name}: {median * 1000:.0f} ms, {median / medians['direct']:.3f} of a direct call")
    return max(medians.values()) < 1.1 * medians["direct"]


def memory(served: Served, exits: contextlib.ExitStack) -> bool:
    """Of each ten calls one types and one has wrong arguments; the others look, picture, list and read."""
    assistant, server = exits.enter_context(contextlib.closing(served.assistant())), psutil.Process(served.process.pid)
    others = ("observe_scene", "screenshot", "list_windows", "ocr_text", "status", "read_text", "analyze_page")
    resident = {}
    for number in range(0, CALLS, 10):
        client = assistant if number % 20 else served
        client.do("type", text=f"{number % 997}+")
        client.do("zoom", target="7")
        assert client.call("click", targt="7").is_error
        for tool in others:
            client.do(tool)
        if not (done := number + 10) % 1000:
            resident[done] = server.memory_info().rss >> 20
            print(f"{done} calls: {resident[done]} MB, {server.num_fds()} files, {server.num_threads()} threads")
    return resident[CALLS] < 1.05 * resident[1000]


def main() -> bool:
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as exits:
        os.environ["HOME"] = home
        rig = exits.enter_context(contextlib.closing(Rig(Path(home))))
        rig.do("open galculator")
        os.environ.update(rig.env)
        served = exits.enter_context(contextlib.closing(Served()))
        with contextlib.ExitStack() as others:
            quick = overhead(served, others)
        return memory(served, exits) and quick


if __name__ == "__main__":
    sys.exit(not main())
