"""The time of a look and of a click, and the size of a scene, against the peers on the same live windows.

Run it as root on an idle machine, after benchmarks/windows.py:  .venv/bin/python benchmarks/speed.py [NAME...]
"""

import contextlib
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median

import numpy as np
from peers import CuaDriver, stock_ocr, text_of
from windows import HELD_OUT, LARGE, TUNING, Stage, opened

from mio_cua.config.source import SettingsSource
from mio_cua.core.keys import parse_chord
from mio_cua.perception.settling import differences
from mio_cua.perception.window_reader import WindowReader
from mio_cua.scene.graph import Node
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.text import scene_text

_THINKING_S = 1.0  # before each click, as a model would take
# A control whose click has an effect, and the keys that let the next click have it again.
_UNDONE_BY = {"checkbox": "", "menu": "esc", "menuitem": "esc", "field": "esc tab"}
Pairs = dict[str, tuple[float, float]]  # ours, and the peer's
phases: dict[str, list[dict[str, float]]] = defaultdict(list)


def ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def press(stage: Stage, keys: str) -> None:
    for key in keys.split():
        stage.desktop.keyboard.press(keyboard_surface(stage.runtime.observer.capture().surfaces), parse_chord(key))
        time.sleep(0.4)


def looks(stage: Stage) -> Pairs:
    runtime, times = stage.runtime, defaultdict(list)

    def look(measure: str, reader: WindowReader) -> None:
        timings = reader.observe(runtime.target_window.id).scene.timings_ms
        times[measure].append(timings["total"])
        phases[measure].append(timings)

    def new_reader(tree: bool) -> WindowReader:
        return WindowReader(
            stage.desktop,
            runtime.scope,
            SettingsSource(runtime.settings.model_copy(update={"tree": tree})),
            runtime.redactor,
        )

    image = runtime.observer.capture().composed().image
    stock = median(ms(lambda: stock_ocr()(image)) for _ in range(3))
    time.sleep(0.5)  # its threads spin on for a while
    for _ in range(3):
        look("first look, pixels only", new_reader(False))
        look("first look, with a tree", reader := new_reader(True))
    for _ in range(9):
        time.sleep(0.1)
        look("unchanged window", reader)
    for _ in range(5):
        before = reader.capture(runtime.target_window.id)
        press(stage, "tab")
        changed = differences(before, reader.capture(runtime.target_window.id))
        reader.trees.note_input()
        if changed:
            look("after one key", reader)
        else:
            reader.observe(runtime.target_window.id)
    return {measure: (median(ours), stock) for measure, ours in times.items()}


def against_cua(stage: Stage, cua: CuaDriver) -> Pairs:
    stage.configure(input="real")
    scene = stage.look()
    window = keyboard_surface(scene.surfaces)
    where = {"pid": window.pid, "window_id": int(window.id, 16)}
    ours, theirs = scene_text(scene), text_of(cua.call("get_window_state", **where))
    pairs = {"scene text, characters": (len(ours), len(theirs))}
    if "more lines: read_text" in ours:
        print(f"The scene of {window.title} is cut.")
    usable = [node for node in scene.nodes if node.actions and node.ref and node.surface == window.id]
    if control := next((node for role in _UNDONE_BY for node in usable if node.role == role), None):
        x, y = control.box.relative_to(window.box).center

        def by_cua() -> None:
            clicked = cua.call("click", x=x, y=y, **where)
            if clicked.get("isError"):  # it refuses at once to click Chromium in the background
                clicked = cua.call("click", x=x, y=y, delivery_mode="foreground", **where)
            if clicked.get("isError"):
                raise LookupError(text_of(clicked))
            cua.call("get_window_state", **where)

        ours_ms = clicks(stage, control, lambda: by_us(stage, control))
        with contextlib.suppress(LookupError):  # a window that the peer can't click is left out
            pairs["click and new scene"] = ours_ms, clicks(stage, control, by_cua)
    return pairs


def by_us(stage: Stage, control: Node) -> None:
    receipt = stage.call("click", element_id=control.id)
    assert receipt.delivered, receipt.outcome
    phases["click and new scene"].append(receipt.timings_ms)


def clicks(stage: Stage, control: Node, click: Callable[[], None]) -> float:
    times = []
    for _ in range(3):
        stage.runtime.observer.refresh()
        time.sleep(_THINKING_S)
        times.append(ms(click))
        press(stage, _UNDONE_BY[control.role])
    return median(times)


def main(names: list[str]) -> None:
    stock_ocr()(np.zeros((64, 64, 3), np.uint8))
    results: dict[str, Pairs] = {}
    for case in [case for case in TUNING + HELD_OUT + LARGE if case.name in names] or HELD_OUT + LARGE:
        with opened(case) as stage:
            results[case.name] = looks(stage)  # first, since the peer's click can leave a tree hanging
            with contextlib.closing(CuaDriver(stage.desktop.env)) as cua:
                results[case.name] |= against_cua(stage, cua)
        print(
            f"{case.name}:", "; ".join(f"{m} {a:.0f}/{b:.0f}" for m, (a, b) in results[case.name].items()), flush=True
        )
    for measure in dict.fromkeys(measure for pairs in results.values() for measure in pairs):
        pairs = {name: found[measure] for name, found in results.items() if measure in found}
        ratios = {name: theirs / ours for name, (ours, theirs) in pairs.items()}
        worst, (ours, theirs) = min(ratios, key=ratios.__getitem__), zip(*pairs.values(), strict=True)
        print(
            f"{measure}: median {median(ratios.values()):.1f}x over {len(pairs)} windows ({median(ours):.0f} against "
            f"{median(theirs):.0f}, ours at most {max(ours):.0f}), worst {ratios[worst]:.1f}x ({worst})"
        )
        parts = dict.fromkeys(phase for timings in phases[measure] for phase in timings if phase != "total")
        print(*(f"  {part} {median(timings.get(part, 0) for timings in phases[measure]):.0f} ms" for part in parts))


if __name__ == "__main__":
    main(sys.argv[1:])
