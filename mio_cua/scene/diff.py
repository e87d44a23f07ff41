"""Describes what changed between two scenes."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, ICON, Node, Scene, Window, fast_replace
from mio_cua.scene.surfaces import uncovered
from mio_cua.scene.text import SHOWN_STATES, describe, describe_window, quote
from mio_cua.scene.values import common_prefix

_MAX_LISTED = 5
_MAX_EDITS = 8
_EXCERPT = 60
_CONTEXT = 10  # characters before the first that differs
_TITLE_PARTS = re.compile(r"(?= [-–—(])")
_WORD_OR_NUMBER = re.compile(r"\w{3}|\d[\d.,:%]")
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d*)?")


class Change(NamedTuple):
    kind: Literal[
        "opened", "closed", "switched", "title", "text", "value", "state", "enabled", "appeared", "gone", "moved"
    ]
    phrase: str = ""  # none for a node that appeared or went, since those are listed together
    node: Node | None = None
    window: Window | None = None


def find_changes(before: Scene, after: Scene, animated: Sequence[Box] = ()) -> list[Change]:
    """Return every change.

    In the `animated` regions, a spinner's frames read as stray signs, which are ignored.
    """
    if animated:
        before, after = (_without_noise(scene, animated) for scene in (before, after))
    changes = _window_changes(before, after)
    kept = {surface.id for surface in before.surfaces} & {surface.id for surface in after.surfaces}
    changes += [edit for n in after.nodes if n.id in before.by_id for edit in _node_changes(before.by_id[n.id], n)]
    changes += [Change("appeared", node=node) for node in _only_in(after, before, kept)]
    changes += [Change("gone", node=node) for node in _only_in(before, after, kept)]
    if not changes and _scrolled(before, after):
        changes.append(Change("moved", "content moved"))
    return changes


def diff(before: Scene, after: Scene, animated: Sequence[Box] = ()) -> list[str]:
    """Return the changes as phrases, in the scene's order. summary.py ranks an action's for its receipt."""
    changes = find_changes(before, after, animated)
    phrases = [change.phrase for change in changes if not change.node]
    edits = [change.phrase for change in changes if change.node and change.phrase]
    phrases += edits[:_MAX_EDITS]
    if len(edits) > _MAX_EDITS:
        phrases.append(f"{len(edits) - _MAX_EDITS} more changed")
    for kind in ("appeared", "gone"):
        phrases += _listed(kind, [change.node for change in changes if change.node and change.kind == kind])
    return phrases


def _without_noise(scene: Scene, animated: Sequence[Box]) -> Scene:
    # Words and numbers stay, since a counter that an action has started is its effect.

    def is_noise(node: Node) -> bool:
        is_inside = not node.in_tree and any(node.box.share_in(box) > 0.5 for box in animated)
        return is_inside and (ICON in node.states or not _WORD_OR_NUMBER.search(node.value or node.text))

    return replace(scene, nodes=tuple(node for node in scene.nodes if not is_noise(node)))


def diff_by_content(before: Scene, after: Scene) -> list[str]:
    """Compare scenes of different processes, whose ids are unrelated."""
    window = before.window
    old: dict[Hashable, int] = {(n.role, n.box.relative_to(window.box)): n.id for n in before.nodes if window}
    old |= {(node.role, node.text): node.id for node in before.nodes if node.text}

    def renumbered(node: Node) -> Node:
        keys = (node.role, node.box.relative_to(after.window.box) if after.window else node.box), (node.role, node.text)
        return fast_replace(node, id=next((old[key] for key in keys if key in old), node.id))

    return diff(before, replace(after, nodes=tuple(map(renumbered, after.nodes))))


def _window_changes(before: Scene, after: Scene) -> list[Change]:
    old = {window.id: window for window in (*before.surfaces, *before.others)}
    new = {window.id: window for window in (*after.surfaces, *after.others)}
    switched = (before.window and before.window.id) != (after.window and after.window.id)
    kinds = ("window",) if switched else ("window", "dialog", "popup")
    opened = [window for window in new.values() if window.id not in old and window.kind in kinds]
    closed = [window for window in old.values() if window.id not in new and window.kind in kinds]
    changes = [Change("opened", f"{describe_window(window)} opened", window=window) for window in opened]
    changes += [Change("closed", f"{describe_window(window)} closed", window=window) for window in closed]
    changes += [
        Change("title", f"title: {_retitling(old[surface.id].title, surface.title)}", window=surface)
        for surface in after.surfaces
        if surface.id in old and old[surface.id].title != surface.title
    ]
    if switched and after.window and after.window.id in old:
        changes.append(Change("switched", f"now in {describe_window(after.window)}", window=after.window))
    return changes


def _retitling(old: str, new: str) -> str:
    """Describe a title's change without the ending that stays, such as the application's name."""
    parts = _TITLE_PARTS.split(old), _TITLE_PARTS.split(new)
    while min(map(len, parts)) > 1 and parts[0][-1] == parts[1][-1]:
        parts = parts[0][:-1], parts[1][:-1]
    return " → ".join(quote("".join(kept)) for kept in parts)


def _node_changes(old: Node, new: Node) -> list[Change]:
    if (old.text, old.value, old.states, old.shown_as) == (new.text, new.value, new.states, new.shown_as):
        return []
    subject = f"{new.role} {quote(new.name, 40)}" if new.name else new.role
    changes = []
    # A hint goes as typing starts, and an icon may be named otherwise under a hover.
    is_hint = not new.in_tree and "type" in new.actions
    is_icon = ICON in old.states | new.states and not (old.text and new.text)
    if old.text != new.text and not (is_hint or is_icon):
        is_replaced = len(old.text) > _EXCERPT / 2 and new.text and common_prefix(old.text, new.text) < _CONTEXT
        shown = f"… → {quote(new.text, 2 * _EXCERPT)}" if is_replaced else _transition(old.text, new.text)
        changes.append(Change("text", f"{new.role}: {shown}", new))
    if (old.value or "") != (new.value or ""):
        changes.append(Change("value", f"{subject}: {_transition(old.value or '', new.value or '')}", new))
    if "blocked" in old.states | new.states:
        return changes
    # Focus follows every click, so it is news only where typing would go.
    if "focused" in new.states - old.states and "type" in new.actions:
        changes.append(Change("state", f"{subject}: focused", new))
    for state in SHOWN_STATES:
        if state != "focused" and (state in old.states) != (state in new.states):
            phrase = f"{subject}: {state if state in new.states else 'not ' + state}"
            changes.append(Change("enabled" if state == "disabled" else "state", phrase, new))
    return changes


def _transition(old: str, new: str) -> str:
    start = max(0, common_prefix(old, new) - _CONTEXT) if max(len(old), len(new)) > _EXCERPT else 0
    return " → ".join(("…" if start else "") + _plain(text[start:]) for text in (old, new))


def _plain(text: str) -> str:
    return text if len(text) < _EXCERPT and _NUMBER.fullmatch(text) else quote(text, _EXCERPT)


def _only_in(scene: Scene, other: Scene, surfaces: set[str]) -> list[Node]:
    """Return the nodes that the other scene lacks, unless one of its menus or dialogs covered them."""
    here = {surface.id for surface in scene.surfaces}
    covers = [surface.box for surface in other.surfaces if surface.id not in here]
    return [
        node
        for node in scene.nodes
        if node.surface in surfaces
        and node.id not in other.by_id
        and node.role not in CONTAINERS
        and (node.in_tree or node.text or not (ICON in node.states or node.role == "scrollbar"))
        and uncovered(node.box, covers)
    ]


def _listed(verb: str, nodes: Sequence[Node]) -> list[str]:
    more = f" and {len(nodes) - _MAX_LISTED} more" if len(nodes) > _MAX_LISTED else ""
    listed = sorted(nodes, key=lambda node: not (node.name or node.value))[:_MAX_LISTED]
    return [f"{verb}: {', '.join(map(describe, listed))}{more}"] if nodes else []


def _scrolled(before: Scene, after: Scene) -> bool:
    if not (before.window and after.window) or before.window.box != after.window.box:
        return False
    kept = [node for node in after.nodes if node.id in before.by_id and (node.in_tree or node.text)]
    return any(node.box.share_in(before.by_id[node.id].box) < 0.3 for node in kept)
