"""How exactly windows are read from pixels alone.

Run it after benchmarks/windows.py:  .venv/bin/python benchmarks/accuracy.py [--tuning]
"""

import argparse
from collections.abc import Callable
from statistics import median

from corpus import sample
from peers import stock_nodes
from scoring import Score, score
from windows import HELD_OUT, TUNING

from mio_cua.config.settings import Settings
from mio_cua.core.redaction import Redactor
from mio_cua.perception.scene_builder import SceneBuilder
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.graph import Node
from mio_cua.vision.images import Image

MEASURES: dict[str, Callable[[Score], tuple[int, int]]] = {
    "captions exact": lambda s: (s.captions - len(s.misread), s.captions),
    "controls hit": lambda s: (s.controls - len(s.missed), s.controls),
    "detected controls real": lambda s: (s.detected - len(s.unreal), s.detected),
}


def our_nodes(image: Image) -> tuple[Node, ...]:
    return observe_pixels(image, SceneBuilder(Settings(), Redactor(), lambda: None)).scene.nodes


def report(reader: str, scores: dict[str, Score]) -> None:
    for measure, count in MEASURES.items():
        counts = {name: count(one) for name, one in scores.items() if count(one)[1]}
        shares = {name: right / total for name, (right, total) in counts.items()}
        if shares:
            right, total = map(sum, zip(*counts.values(), strict=True))
            worst = min(shares, key=shares.__getitem__)
            print(
                f"{reader}, {measure}: median {median(shares.values()):.1%} over {len(shares)} windows, "
                f"{right / total:.1%} of all {total}, worst {shares[worst]:.0%} ({worst})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="score the tuning windows, and list each fault")
    tuning = parser.parse_args().tuning
    samples = [sample(case) for case in (TUNING if tuning else HELD_OUT)]
    scores = {one.case.name: score(one, our_nodes(one.image)) for one in samples}
    for name, one in scores.items():
        print(f"{name}:", ", ".join("{}/{}".format(*count(one)) for count in MEASURES.values()))
        if tuning:
            print("  misread:", [text for text, _ in one.misread])
            print("  missed:", [(control.role, control.name) for control in one.missed])
            print("  not real:", [(node.role, node.text) for node in one.unreal])
    report("mio-cua", scores)
    if not tuning:
        report("stock rapidocr", {one.case.name: score(one, stock_nodes(one.image)) for one in samples})


if __name__ == "__main__":
    main()
