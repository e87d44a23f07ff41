"""Shortens the changes that an action made to the few that matter, its own effect first."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from mio_cua.scene.diff import Change
from mio_cua.scene.documents import unmarked_title
from mio_cua.scene.graph import GUESS, ICON, ROW_PARTS, STATIC, Node, Scene
from mio_cua.scene.text import describe, quote

_MAX_EDITS = 4
_MAX_MINOR_EDITS = 2
_MAX_APPEARED = 4
_MAX_GONE = 2
_NAME_CHARS = 40
_STATUS_STRIP_PX = 48
_MIN_WINDOW_PX = 400  # a lower window's bottom edge holds content, and no status bar
_NOT_IN_STATUS_BARS = ROW_PARTS | {"tab", "textarea", "terminal", "display"}
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff\uac00-\ud7af]{2}")
_NUMBER = re.compile(r"[-+]?\d[\d.,:]* ?%?")


class Rank(IntEnum):
    OWN = 0  # of the action's target, or a window that came or went
    CONTENT = 1
    MINOR = 2  # a toolbar's state or a status bar's text, told only if nothing else happened
    NOISE = 3  # told only to show that something changed


class Summary(NamedTuple):
    own: list[str]
    rest: list[str]
    is_minor: bool = False  # nothing changed but toolbars, status bars and the like


def summarize(
    changes: Sequence[Change], before: Scene, after: Scene, target: Node | None, told: Container[str] = ()
) -> Summary:
    """Return the phrases for a receipt. It has one if anything changed, unless messages are `told` beside it."""
    ranker = _Ranker(before, after, target.id if target else None, _redrawn(changes))
    ranked: dict[Rank, list[Change]] = {rank: [] for rank in Rank}
    for change in changes:
        if not (change.node and change.node.text in told and change.kind in ("text", "appeared")):
            ranked[ranker.rank(change)].append(change)
    own, rest = [change.phrase for change in ranked[Rank.OWN]], _phrases(ranked[Rank.CONTENT], _MAX_EDITS)
    if own or rest or told:
        return Summary(own, rest)
    minor = sorted(ranked[Rank.MINOR], key=_minor_order)[:_MAX_MINOR_EDITS]
    noise = [change.phrase or "only small details changed" for change in ranked[Rank.NOISE][:1]]
    return Summary([], _phrases(minor, _MAX_MINOR_EDITS) or noise, bool(minor or noise))


def in_status_bar(node: Node, scene: Scene) -> bool:
    """Return whether the node is in a status bar. Many applications make theirs of plain labels."""
    if node.region == "statusbar":
        return True
    window = scene.surface_of(node)
    if not window or window.kind != "window" or window.box.height < _MIN_WINDOW_PX * window.scale:
        return False
    is_low = node.box.top >= window.box.bottom - _STATUS_STRIP_PX * window.scale
    return is_low and node.role not in _NOT_IN_STATUS_BARS and not scene.in_document(node)


def _redrawn(changes: Sequence[Change]) -> set[tuple[str, str | None]]:
    """Return the names and values that both went and appeared: the same things, with new ids."""
    named = [(change.kind, (change.node.name, change.node.value)) for change in changes if change.node]
    return {name for kind, name in named if kind == "appeared"} & {name for kind, name in named if kind == "gone"}


@dataclass
class _Ranker:
    _before: Scene
    _after: Scene
    _target: int | None
    _redrawn: set[tuple[str, str | None]]

    def __post_init__(self) -> None:
        before, after = self._before, self._after
        self._with_tree = {node.surface for node in after.nodes if node.in_tree}
        old, new = ({s.id for s in scene.surfaces if s.kind == "dialog"} for scene in (before, after))
        self._dialog_opened = bool(new - old)
        self._receiver = self._target or (before.focused and before.focused.id)

    def rank(self, change: Change) -> Rank:
        if node := change.node:
            return self._of_node(change, node)
        if not (window := change.window):
            return Rank.CONTENT
        if change.kind == "title":
            old = next(other for other in (*self._before.surfaces, *self._before.others) if other.id == window.id)
            return Rank.NOISE if unmarked_title(old) == unmarked_title(window) else Rank.OWN
        # A menu closes whenever one of its items is chosen.
        chosen = self._before.by_id.get(self._target or 0)
        menu = chosen and self._before.surface_of(chosen)
        is_used_menu = change.kind == "closed" and menu and menu.kind == window.kind == "popup"
        return Rank.NOISE if is_used_menu else Rank.OWN

    def _of_node(self, change: Change, node: Node) -> Rank:
        is_listed = change.kind in ("appeared", "gone")
        if node.id == self._receiver and not is_listed:
            return Rank.OWN
        scene = self._before if change.kind == "gone" else self._after
        text = node.value or node.name
        if is_listed and (not text or (node.name, node.value) in self._redrawn):
            return Rank.NOISE
        if not node.in_tree and change.kind != "state" and not self._is_legible(node, text):
            return Rank.NOISE
        if in_status_bar(node, scene):
            return Rank.MINOR if _WORD.search(text) else Rank.NOISE
        if node.region == "toolbar":
            return Rank.NOISE if change.kind == "enabled" else Rank.MINOR
        if change.kind == "gone" and not (node.in_tree or _WORD.search(text)):
            return Rank.NOISE
        if is_listed and ("disabled" in node.states or not (node.in_tree or self._is_sure(change, text))):
            return Rank.MINOR
        if change.kind == "enabled" or self._dialog_opened or self._repeats_title(node, scene):
            return Rank.MINOR
        return Rank.CONTENT

    def _is_sure(self, change: Change, text: str) -> bool:
        """Return whether text in pixels really came or went. Behind a menu or a dialog, it is read again."""
        is_missed = change.kind == "gone" and change.node and change.node.surface in self._with_tree
        return self._before.layout == self._after.layout and not is_missed and bool(_WORD.search(text))

    def _is_legible(self, node: Node, text: str) -> bool:
        """Return whether a reading of pixels says something. Beside a tree, a bare number is a ruler's or a row's."""
        if node.states & {ICON, GUESS}:
            return False
        if node.surface in self._with_tree:
            return bool(_WORD.search(text))
        return node.value is not None or bool(_WORD.search(text) or _NUMBER.fullmatch(text))

    def _repeats_title(self, node: Node, scene: Scene) -> bool:
        """Return whether it is the file's name in a header bar or on a tab."""
        title = scene.window.title if scene.window else ""
        return node.role in STATIC | {"tab"} and "." in node.text and title.startswith(node.text)


def _phrases(changes: Sequence[Change], max_edits: int) -> list[str]:
    edits = [change for change in changes if change.kind not in ("appeared", "gone")]
    edits.sort(key=_order)
    phrases = list(dict.fromkeys(change.phrase for change in edits))
    if len(phrases) > max_edits + 1:
        phrases[max_edits:] = [f"{len(phrases) - max_edits} more changed"]
    appeared, gone = ([c.node for c in changes if c.node and c.kind == kind] for kind in ("appeared", "gone"))
    phrases += _listed("appeared", [describe(node) + _value(node) for node in appeared], _MAX_APPEARED)
    if not appeared or len(gone) <= _MAX_GONE:
        phrases += _listed("gone", [quote(n.name or n.value or n.role, _NAME_CHARS) for n in gone], _MAX_GONE)
    return phrases


def _order(change: Change) -> tuple[bool, bool]:
    """Put a state or a value before a text, and a named node before an unnamed one."""
    return change.kind not in ("state", "value"), not (change.node and change.node.name)


def _minor_order(change: Change) -> tuple[bool, bool]:
    """Put a state first, such as that of the Bold button, and then a status text."""
    return change.kind != "state", not (change.kind == "text" and change.node and change.node.role in STATIC)


def _value(node: Node) -> str:
    return f"={quote(node.value, _NAME_CHARS)}" if node.value else ""


def _listed(verb: str, names: Sequence[str], most: int) -> list[str]:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return [f"{verb}: {', '.join(names[:most])}{more}"] if names else []
