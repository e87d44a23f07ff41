"""Could a perfect planner do MiniWoB++ with our tools? The moves come from the page, and go through the scene.

Run it after scripts/check.py:  .venv/bin/python benchmarks/reach.py [--no-tree] [--seeds 0 1] [TYPE...]
"""

import argparse
import sys
import time
from typing import Any

from wob.pages import Stage, staged

from mio_cua import Call
from mio_cua.core.textmatch import matches
from mio_cua.engine.locator import Locator
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene

TARGETS = {True: 0.98, False: 0.90}


def node_for(scene: Scene, place: dict[str, Any], tool: str) -> Node | None:
    """One that lies mostly in the element. At best it has its text, offers the action, and fills it."""
    boxes = [Box(*box) for box in place["boxes"]]

    def fit(node: Node) -> float:
        within = [box for box in boxes if box.contains(node.box.center) and node.box.share_in(box.grown(5, 5)) > 0.5]
        return max((box.share_in(node.box) * node.box.share_in(box) for box in within), default=0)

    found = [node for node in scene.nodes if node.actions and fit(node)]
    named = [node for node in found if node.text == place["text"]] if place["text"] and tool == "click" else []
    return max(
        named or found, key=lambda n: (tool in n.actions, -n.box.left if place.get("first") else fit(n)), default=None
    )


def fault_in(stage: Stage) -> str:
    """Why the episode was not won; empty if it was."""
    while move := stage.ask("nextMove()"):
        if "error" in move:
            return f"the solver broke: {move['error']}"
        if move["tool"] == "wait":  # as a planner's own thinking would
            time.sleep(move["seconds"])
            continue
        scene, tool = stage.session.runtime.observer.refresh_uncached(), move.pop("tool")
        for key, prefix in (("on", ""), ("to", "to_")):
            if not (place := move.pop(key, None)):
                continue
            if node := node_for(scene, place, tool):
                move[f"{prefix}element_id"] = node.id
            elif place["text"] and tool != "scroll":  # words within a longer node
                is_whole = any(matches(name, place["text"]) for node in scene.nodes for name in node.names)
                move[f"{prefix}target"] = place["text"] if is_whole else f"*{place['text']}*"
            else:
                return f"no node to {tool}"
        if not (
            receipt := stage.session.executor.execute(Call(tool=tool, args=move), Locator(scene)).receipt
        ).delivered:
            return f"{receipt.action}: {receipt.detail}"
    return "" if (reward := stage.reward()) and reward > 0.99 else f"the reward is {reward}"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*")
    parser.add_argument("--no-tree", dest="tree", action="store_false")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(10, 15), help="0 to 9 are for mending")
    options, won = parser.parse_args(), []
    with staged(tree=options.tree) as stage:
        stage.show("click-test", 0)
        for name in options.types or stage.ask("nextMove.types"):
            for seed in options.seeds:
                stage.show(name, seed)
                won.append(not (fault := fault_in(stage)))
                if fault:
                    print(f"{name} {seed}: {fault[:200]}", flush=True)
    print(f"{sum(won)} of {len(won)}: {sum(won) / len(won):.1%}")
    return sum(won) >= TARGETS[options.tree] * len(won)


if __name__ == "__main__":
    sys.exit(not main())
