"""Two workers against one; and whether 2,000 steps, or 100 desktops, leave anything behind.

Run it after scripts/check.py:  .venv/bin/python benchmarks/desktops.py [throughput] [steps] [desktops]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from mio_cua import Agent, AgentConfig, Session

TASKS, STEPS, DESKTOPS = 24, 2000, 100
SUM = 'open calculator; type "{0}*7"; click "="; expect "{1}"'
NOTE = 'open "{0}.txt"; type "Note {1}"; press ctrl+s; expect file "{0}.txt" contains "Note {1}"'


def throughput() -> bool:
    """The whole command's time, with its start."""
    seconds = {}
    lines = [{"instruction": (SUM if number % 2 else NOTE).format(number, number * 7)} for number in range(TASKS)]
    Path("tasks.jsonl").write_text("\n".join(map(json.dumps, lines)))
    for workers in (1, 2):
        for number in range(TASKS):
            Path(f"{number}.txt").write_text("")
        command = [
            sys.executable,
            "-m",
            "mio_cua",
            "batch",
            "tasks.jsonl",
            f"--workers={workers}",
            f"-o{workers}.jsonl",
        ]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds[workers] = time.perf_counter() - start
    print(f"{TASKS} tasks: {seconds[1]:.1f} s by one worker, {seconds[2]:.1f} s by two: {seconds[1] / seconds[2]:.2f}")
    return seconds[1] / seconds[2] >= 1.6


def stays_flat(what: str, count: int, once: Callable[[int], object]) -> bool:
    """From the first fifth, which fills the caches, to the end."""
    own, seen = psutil.Process(), []
    for number in range(1, count + 1):
        once(number)
        if not number % (count // 5):
            left = (
                own.num_fds(),
                own.num_threads(),
                len(own.children(recursive=True)),
                len(list(Path("temp").iterdir())),
            )
            seen.append((own.memory_info().rss >> 20, left))
            print(
                "{} {}: {} MB, {} files, {} threads, {} processes, {} folders".format(number, what, seen[-1][0], *left),
                flush=True,
            )
    return seen[-1][0] < 1.05 * seen[0][0] and all(
        last <= first for first, last in zip(seen[0][1], seen[-1][1], strict=True)
    )


def steps() -> bool:
    with Session(AgentConfig(desktop="virtual", actions_per_minute=10_000)) as session:
        session.call("launch", command="calculator")
        return stays_flat("steps", STEPS, lambda n: session.click(str(n * n % 97 % 10) if n % 9 else "AC"))


def desktops() -> bool:
    def once(number: int) -> None:
        result = Agent(AgentConfig(desktop="virtual")).run(f'open calculator; type "{number}"; expect "{number}"')
        assert result.verified, result

    return stays_flat("desktops", DESKTOPS, once)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        Path("temp").mkdir()
        os.environ["HOME"], tempfile.tempdir = home, f"{home}/temp"
        held = [part() for part in (throughput, steps, desktops) if part.__name__ in sys.argv or not sys.argv[1:]]
    sys.exit(not all(held))
