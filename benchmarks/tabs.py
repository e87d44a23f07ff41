"""A step in a background tab, against the same step in a visible window of the same browser.

Run it after scripts/check.py, on an idle machine:  .venv/bin/python benchmarks/tabs.py
"""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.rig import Rig
from support.tabs import PersonsBrowser, Site

from mio_cua import AgentConfig, Session

ROUNDS, TARGET = 10, 1.5
PAGE = """<p><button onclick="count.textContent++">Add</button> Count: <b id=count>0</b>
<p><label>Guest <input></label>""" + "".join(f"<p>Row {n} <a href=#>Open</a>" for n in range(200))


def measure(sessions: dict[str, Session]) -> dict[str, dict[str, list[float]]]:
    """The two take turns. Each step includes the look after it, and must change the page."""
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number in range(ROUNDS + 2):
        steps = {
            "click": ("click", {"target": "Add"}),
            "type": ("type", {"target": "Guest", "text": f"Guest number {number}"}),
            "scroll": ("scroll", {"direction": "down", "amount": 3}),
            "scroll back": ("scroll", {"direction": "up", "amount": 3}),
        }
        for name, (tool, args) in steps.items():
            for where, session in sessions.items():
                start = time.perf_counter()
                receipt = session.call(tool, **args)
                times[name.split()[0]][where] += [time.perf_counter() - start] * (number >= 2)
                assert receipt.effect in ("changed", "confirmed"), receipt
    return times


def main() -> bool:
    ratios = []
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as exits:
        os.environ["HOME"] = home
        rig, site = (exits.enter_context(contextlib.closing(made)) for made in (Rig(Path(home)), Site()))
        os.environ.update(rig.env)
        PersonsBrowser(rig, site, home=PAGE)
        for tree in (True, False):
            config = AgentConfig(tree=tree, actions_per_minute=10_000)
            with Session(config, window="Home - Chromium") as window, Session(config) as tab:
                tab.call("launch", command=site.page("Work", PAGE))
                for name, taken in measure({"window": window, "tab": tab}).items():
                    visible, hidden = (statistics.median(taken[where]) * 1000 for where in ("window", "tab"))
                    ratios.append(hidden / visible)
                    print(f"tree {tree}, {name}: window {visible:.0f} ms, tab {hidden:.0f} ms, {ratios[-1]:.2f}")
                tab.call("close_window")
    return max(ratios) <= TARGET


if __name__ == "__main__":
    sys.exit(not main())
