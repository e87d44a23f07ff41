"""How soon input ends after a stop, and the time of a click on a covered window beside cua-driver's.

Run it as root on an idle machine, after benchmarks/windows.py:  .venv/bin/python benchmarks/input_latency.py
"""

import contextlib
import os
import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from peers import CuaDriver, text_of

# isort: split
from support.rig import Rig
from support.specimens import Specimen, posture

from mio_cua.core.errors import Stopped
from mio_cua.guard.kill_switch import set_switch

STOPS, CLICKS = 100, 11
_TEXT = "A你b " * 2000


@contextlib.contextmanager
def desktop(**settings: object) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["HOME"] = home  # so that the stop reaches no other agent
        with contextlib.closing(Rig(Path(home), actions_per_minute=10_000, **settings)) as rig:
            yield rig


def stop_ms(rig: Rig, stop: Callable[[], None], send: Callable[[], None]) -> float:
    """From just before the stop until the input has ended, with everything released and restored."""
    stopped_at = []

    def person() -> None:
        stopped_at.append(time.perf_counter())
        stop()

    (timer := threading.Timer(random.uniform(0.2, 0.4), person)).start()
    with contextlib.suppress(Stopped):
        send()
        raise SystemExit("It was not stopped.")
    ended_at = time.perf_counter()
    timer.join()
    rig.bench.scope.stopped_by = ""
    assert not any(rig.x.display.query_keymap()) and not rig.x.root.query_pointer().mask
    return (ended_at - stopped_at[0]) * 1000


def stops() -> None:
    with desktop() as rig:
        window, real, behind = Specimen(rig, "gtk3").window, rig.desktop, rig.desktop.background
        rig.do('click "Code"')
        path = [(window.box.left + 100 + step % 50, window.box.bottom - 100) for step in range(2000)]

        def f9() -> None:
            rig.person_presses("F9")

        for name, stop, send in (
            ("F9, real typing", f9, lambda: real.keyboard.type_text(window, _TEXT)),
            ("F9, real drag", f9, lambda: real.pointer.drag(window, path)),
            ("F9, background typing", f9, lambda: behind.keyboard.type_text(window, _TEXT)),
            (
                "the stop switch, real typing",
                lambda: set_switch("stop"),
                lambda: real.keyboard.type_text(window, _TEXT),
            ),
        ):
            times = [stop_ms(rig, stop, send) for _ in range(STOPS)]
            print(f"{name}: median {median(times):.0f} ms, worst of {STOPS} {max(times):.0f} ms", flush=True)


class Calculator:
    """Unlike the test windows, it shows each click."""

    def __init__(self, rig: Rig) -> None:
        rig.do('open "galculator"')
        self._rig, self.window = rig, rig.look().window

    def got(self, *_: object) -> bool:
        return any("7777" in (node.value or "") for node in self._rig.look().nodes)


def clicks(toolkit: str) -> str:
    """Each tool has a desktop of its own, and the application says whether its clicks arrived."""
    said = []
    for who in ("ours", "cua-driver"):
        with desktop(input="background") as rig, contextlib.ExitStack() as exits:
            app, caption = (Calculator(rig), "7") if toolkit == "galculator" else (Specimen(rig, toolkit), "Press")
            x, y = rig.node(caption).box.relative_to(app.window.box).center
            rig.person_focuses(rig.start("xterm", "-geometry", "212x58+0+0"))
            where, before = {"pid": app.window.pid, "window_id": int(app.window.id, 16)}, posture(rig)
            cua = exits.enter_context(contextlib.closing(CuaDriver(rig.desktop.env))) if who != "ours" else None
            sent, whole, refusal = [], [], ""
            if cua:
                cua.call("get_window_state", **where)
            for _ in range(CLICKS):
                time.sleep(0.6)
                start = time.perf_counter()
                if cua:
                    clicked = cua.call("click", x=x, y=y, **where)
                    sent.append((time.perf_counter() - start) * 1000)
                    refusal = text_of(clicked)[:80] if clicked.get("isError") else ""
                    cua.call("get_window_state", **where)
                else:
                    timings = rig.call("click", target=caption).timings_ms
                    sent.append(timings["checks"] + timings["input"])
                whole.append((time.perf_counter() - start) * 1000)
            outcome = (
                f"refused ({refusal})"
                if refusal
                else f"{median(sent):.0f} ms, with the new scene {median(whole):.0f} ms"
            )
            said.append(f"{who} {outcome}, arrived: {app.got('click', 1)}, undisturbed: {posture(rig) == before}")
    return "; ".join(said)


if __name__ == "__main__":
    stops()
    for name in ("galculator", "gtk3", "gtk4", "qt", "chromium", "tk"):
        print(f"{name}: {clicks(name)}", flush=True)
