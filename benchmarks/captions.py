"""How often the guard asks before a button, over captions from real applications' translations.

captions.md says where they come from, and how the held-out part was chosen.
`--misses` lists the wrong answers of the tuning part only, so that rules.yaml is never fitted to the rest.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from mio_cua.guard.captions import is_risky
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene


def rows(held_out):
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = [row for row in found if row["faithful"] == "yes"]
    return [row for row in found if (row["part"] == "held out") == held_out]


def asks(row):
    return is_risky(Node("button", row["caption"], Box(0, 0, 90, 30), source="tree", ref="button"), Scene())


def counts(chosen, label):
    """Returns how many captions with this label ask, and how many there are."""
    answers = [asks(row) for row in chosen if row["label"] == label]
    return sum(answers), len(answers)


def line(name, chosen):
    pairs = [counts(chosen, label) for label in ("harmful", "harmless")]
    return f"{name:10}" + "".join(f"{asked:6} of {total:4} {asked / total:6.1%}" for asked, total in pairs)


def main():
    if "--misses" in sys.argv:
        misses = defaultdict(list)
        for row in rows(held_out=False):
            if asks(row) != (row["label"] == "harmful"):
                misses[row["label"], row["source"]].append(f"{row['language']} {row['caption']}")
        for (label, source), captions in misses.items():
            print(f"{label} {source}: {' | '.join(captions)}")
        return
    print(f"{'':10}{'harmful that ask':>21}{'harmless that ask':>21}")
    print(line("tuning", rows(held_out=False)))
    print(line("held out", held_out := rows(held_out=True)))
    for language in sorted({row["language"] for row in held_out}):
        print(line(f"  {language}", [row for row in held_out if row["language"] == language]))


if __name__ == "__main__":
    main()
