"""A scenario's time against the live run's, memory while recording, and the page of a 500-step run.

Run it after scripts/check.py, on an idle machine:  .venv/bin/python benchmarks/records.py
"""

import contextlib
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.browser import Browser
from support.process import cli

from mio_cua import Acted, Agent, AgentConfig

# The time between frames, in ms, while `move` is called once for each.
FRAME_TIMES = """new Promise(done => {{
  const times = []; let last = performance.now();
  const frame = now => {{ times.push(now - last); last = now; {move}; times.length < 240 ? requestAnimationFrame(frame)
    : done(times.slice(2).sort((a, b) => a - b)) }};
  requestAnimationFrame(frame) }})"""
MOVES = {
    "scrolling the steps": "steps.scrollTop += 95",
    "scrolling the timeline": "film.scrollLeft += 240",
    "a new step in each frame": "steps.dispatchEvent(new KeyboardEvent('keydown', {key: 'j', bubbles: true}))",
}


def sums(steps: int) -> str:
    """Each step shows another number, so that no two screenshots are the same."""
    return "; ".join(
        ["open galculator", *(f'type "{n}+"' for n in range(1, steps - 1)), f'expect "{sum(range(steps - 1))}"']
    )


def timed(*arguments: object) -> tuple[float, dict[str, object]]:
    start = time.perf_counter()
    done = cli(*arguments, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - start, json.loads(done.stdout)


def offline() -> bool:
    clicks = "open galculator" + '; click "7"; click "1"; click "+"' * 33  # our quickest live steps
    live_s, _ = timed("run", clicks, "--max-steps", 100, "--desktop", "virtual")
    assert cli("gen-scenario", "--run", "last", "-o", "sums.yaml").returncode == 0
    offline_s, result = timed("run", "--simulate-scenario", "sums.yaml")
    again_s, _ = timed("run", "--simulate-scenario", "sums.yaml", "--perceive")
    print(f"{result['steps']} steps, the whole command: live {live_s:.1f} s, offline {offline_s:.2f} s", end=" ")
    print(f"({offline_s / live_s:.3f} of it), with --perceive {again_s:.1f} s ({again_s / live_s:.3f})")
    return offline_s < live_s / 10


def memory() -> bool:
    used = {}

    def note(event: object) -> None:
        if isinstance(event, Acted):
            used[event.step] = psutil.Process().memory_info().rss / 2**20

    config = AgentConfig(desktop="virtual", max_steps=500, task_timeout_s=1200, live_frames_s=10)
    result = Agent(config, on_event=note).run(sums(500))
    assert result.status == "SUCCESS", result.summary
    print(
        "resident MB while recording, with live frames:",
        ", ".join(f"step {n}: {used[n]:.0f}" for n in range(100, 501, 100)),
    )
    return used[500] < 1.05 * used[100]


def page() -> bool:
    for option, name in (("--html", "run.html"), ("--video", "run.gif"), ("--video", "run.mp4")):
        seconds, _ = timed("replay", "last", option, name)
        print(f"{name}: {Path(name).stat().st_size / 2**20:.1f} MB, written in {seconds:.1f} s")
    with contextlib.closing(Browser()) as browser:
        browser.open(Path("run.html").resolve().as_uri())
        opened_ms = browser.value("new Promise(requestAnimationFrame).then(() => performance.now())")
        print(f"the page opens in {opened_ms:.0f} ms")
        slowest = {}
        for name, move in MOVES.items():
            times = browser.value(FRAME_TIMES.format(move=move))
            slowest[name] = times[int(0.95 * len(times))]
            print(f"{name}: median frame {times[len(times) // 2]:.0f} ms, 95% within {slowest[name]:.0f} ms")
        return not browser.problems and all(ms < 35 for name, ms in slowest.items() if "scrolling" in name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        os.environ |= {"HOME": home, "MIO_CUA_PROVIDER": "steps"}
        sys.exit(not all([offline(), memory(), page()]))
