"""What changed between two scenes, in words."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, ICON, Node, Scene, fast_replace
from mio_cua.scene.surfaces import uncovered
from mio_cua.scene.text import SHOWN_STATES, describe, describe_window, quote

_MOST_LISTED = 5
_MOST_EDITS = 8
_EXCERPT = 60
_WORD_OR_NUMBER = re.compile(r"\w{3}|\d[\d.,:%]")
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d*)?")


def diff(before: Scene, after: Scene, animated: Sequence[Box] = ()) -> list[str]:
    """One phrase for each change, or none when the scenes say the same.

    `restless` are the places that keep changing by themselves. A spinner's frames read as stray signs there.
    """
    if animated:
        before, after = (_without_noise(scene, animated) for scene in (before, after))
    changes = _window_changes(before, after)
    kept = {surface.id for surface in before.surfaces} & {surface.id for surface in after.surfaces}
    edits = [
        edit for node in after.nodes if node.id in before.by_id for edit in _node_changes(before.by_id[node.id], node)
    ]
    changes += edits[:_MOST_EDITS]
    if len(edits) > _MOST_EDITS:
        changes.append(f"{len(edits) - _MOST_EDITS} more changed")
    changes += _listed("appeared", _only_in(after, before, kept))
    changes += _listed("gone", _only_in(before, after, kept))
    if not changes and _scrolled(before, after):
        changes.append("content moved")
    return changes


def _without_noise(scene: Scene, animated: Sequence[Box]) -> Scene:
    """Words and numbers stay, since a counter that an action has started is its effect."""

    def is_noise(node: Node) -> bool:
        is_inside = not node.ref and any(node.box.share_in(box) > 0.5 for box in animated)
        return is_inside and (ICON in node.states or not _WORD_OR_NUMBER.search(node.value or node.text))

    return replace(scene, nodes=tuple(node for node in scene.nodes if not is_noise(node)))


def diff_by_content(before: Scene, after: Scene) -> list[str]:
    """For scenes of different processes, whose ids have nothing to do with each other."""
    old: dict[Hashable, int] = {
        (node.role, node.box.relative_to(before.window.box)): node.id for node in before.nodes if before.window
    }
    old |= {(node.role, node.text): node.id for node in before.nodes if node.text}

    def renumbered(node: Node) -> Node:
        keys = (node.role, node.box.relative_to(after.window.box) if after.window else node.box), (node.role, node.text)
        return fast_replace(node, id=next((old[key] for key in keys if key in old), node.id))

    return diff(before, replace(after, nodes=tuple(map(renumbered, after.nodes))))


def _window_changes(before: Scene, after: Scene) -> list[str]:
    old = {window.id: window for window in (*before.surfaces, *before.others)}
    new = {window.id: window for window in (*after.surfaces, *after.others)}
    switched = (before.window and before.window.id) != (after.window and after.window.id)
    opened = [window for id_, window in new.items() if id_ not in old and (window.kind == "window" or not switched)]
    closed = [window for id_, window in old.items() if id_ not in new and (window.kind == "window" or not switched)]
    changes = [f"{describe_window(window)} opened" for window in opened if window.kind != "tooltip"]
    changes += [f"{describe_window(window)} closed" for window in closed if window.kind != "tooltip"]
    changes += [
        f"title: {quote(old[surface.id].title)} → {quote(surface.title)}"
        for surface in after.surfaces
        if surface.id in old and old[surface.id].title != surface.title
    ]
    if switched and after.window and after.window.id in old:
        changes.append(f"now in {describe_window(after.window)}")
    return changes


def _node_changes(old: Node, new: Node) -> list[str]:
    subject = f"{new.role} {quote(new.name, 40)}" if new.name else new.role
    changes = []
    # A hint goes as typing starts, and an icon may be named otherwise under a hover.
    guessed = (not new.ref and "type" in new.actions) or (
        ICON in old.states | new.states and not (old.text and new.text)
    )
    if old.text != new.text and not guessed:
        changes.append(f"{new.role}: {_transition(old.text, new.text)}")
    if (old.value or "") != (new.value or ""):
        changes.append(f"{subject}: {_transition(old.value or '', new.value or '')}")
    if "blocked" in old.states | new.states:
        return changes
    # Focus follows every click, so it is news only where typing would go.
    if "focused" in new.states - old.states and "type" in new.actions:
        changes.append(f"{subject}: focused")
    for state in SHOWN_STATES:
        if state != "focused" and (state in old.states) != (state in new.states):
            changes.append(f"{subject}: {state if state in new.states else 'not ' + state}")
    return changes


def _transition(old: str, new: str) -> str:
    same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = max(0, same - 10) if max(len(old), len(new)) > _EXCERPT else 0
    return " → ".join("…" * bool(start) + _plain(text[start:]) for text in (old, new))


def _plain(text: str) -> str:
    return text if len(text) < _EXCERPT and _NUMBER.fullmatch(text) else quote(text, _EXCERPT)


def _only_in(scene: Scene, other: Scene, surfaces: set[str]) -> list[Node]:
    """Nodes that the other scene lacks, less those that were merely under one of its menus or dialogs."""
    here = {surface.id for surface in scene.surfaces}
    lids = [surface.box for surface in other.surfaces if surface.id not in here]
    return [
        node
        for node in scene.nodes
        if node.surface in surfaces
        and node.id not in other.by_id
        and node.role not in CONTAINERS
        and (node.ref or node.text or not (ICON in node.states or node.role == "scrollbar"))
        and uncovered(node.box, lids)
    ]


def _listed(verb: str, nodes: Sequence[Node]) -> list[str]:
    more = f" and {len(nodes) - _MOST_LISTED} more" if len(nodes) > _MOST_LISTED else ""
    telling = sorted(nodes, key=lambda node: not (node.name or node.value))[:_MOST_LISTED]
    return [f"{verb}: {', '.join(map(describe, telling))}{more}"] if nodes else []


def _scrolled(before: Scene, after: Scene) -> bool:
    if not (before.window and after.window) or before.window.box != after.window.box:
        return False
    kept = [node for node in after.nodes if node.id in before.by_id and (node.ref or node.text)]
    return any(node.box.share_in(before.by_id[node.id].box) < 0.3 for node in kept)
