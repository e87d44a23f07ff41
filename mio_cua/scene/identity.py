"""Assigns stable ids: a node keeps its id while it stays on screen, and no id is given twice."""

import itertools
import re
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from mio_cua.core.textmatch import same_reading
from mio_cua.scene.documents import unmarked_title
from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, GUESS, ICON, ROW_PARTS, TEXT_INPUTS, Node, Window, fast_replace

_REMEMBERED_REFS = 5000
_REMEMBERED_SURFACES = 16
_MAX_EDITS = 3
_SAME_INK = 0.8  # of each box
_LIKE_TEXT = 0.7


class Identities:
    def __init__(self) -> None:
        self._next = itertools.count(1)
        self._by_ref: OrderedDict[Hashable, int] = OrderedDict()
        self._last_seen: OrderedDict[str, tuple[str, list[Node]]] = OrderedDict()  # title; nodes with local boxes

    def number_from(self, first: int) -> None:
        self._next = itertools.count(first)

    def assign(self, surface: Window, nodes: Sequence[Node]) -> list[Node]:
        local = [fast_replace(node, box=node.box.relative_to(surface.box)) for node in nodes]
        known = {index: self._by_ref[key] for index, node in enumerate(local) if (key := _key(node)) in self._by_ref}
        title, old = self._last_seen.pop(surface.id, ("", []))
        # Under a new title, other text in the same place is another page's, not an edit.
        ids = _Matcher(old, local, known).match(allow_edits=title == unmarked_title(surface))
        local = [fast_replace(node, id=ids.get(index) or next(self._next)) for index, node in enumerate(local)]
        for node in local:
            if node.in_tree:
                self._by_ref[_key(node)] = node.id
                self._by_ref.move_to_end(_key(node))
        self._last_seen[surface.id] = unmarked_title(surface), local
        while len(self._by_ref) > _REMEMBERED_REFS:
            self._by_ref.popitem(last=False)
        while len(self._last_seen) > _REMEMBERED_SURFACES:
            self._last_seen.popitem(last=False)
        return [fast_replace(node, id=numbered.id) for node, numbered in zip(nodes, local, strict=True)]


def _key(node: Node) -> Hashable:
    # Toolkits reuse a row's object for other content, so a row is known by its text too.
    return node.surface, node.ref, node.role, node.text if node.role in ROW_PARTS else ""


def _sign(node: Node) -> tuple[str, str]:
    """Return a stable key. In pixels a hover can make text look like a button, and typing ends a hint."""
    if node.in_tree:
        return node.role, node.text
    if node.role in TEXT_INPUTS or node.role == "combo":
        return "input", ""
    if node.role in CHECKABLES:
        return "tick", ""
    return ("", node.text) if node.text else (ICON if ICON in node.states else node.role, "")


class _Side:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._index = Index(node for node in nodes if _sign(node)[1] and ICON not in node.states)
        self._neighbours: dict[int, tuple[str, ...]] = {}
        self.count = Counter(node.text for node in nodes)

    def neighbours(self, node: Node) -> tuple[str, ...]:
        if id(node) not in self._neighbours:
            row = [] if node.role in CONTAINERS else self._index.in_row(node.box)
            self._neighbours[id(node)] = tuple(sorted(other.text for other in row if other is not node))
        return self._neighbours[id(node)]


class _Matcher:
    """Pairs the nodes that have no known tree handle with those of the last scene."""

    def __init__(self, old: Sequence[Node], new: Sequence[Node], known: dict[int, int]) -> None:
        self._old, self._new = old, new
        self._ids = dict(known)

    def match(self, allow_edits: bool) -> dict[int, int]:
        if not self._unpaired()[1]:
            return self._ids
        self._before, self._after = _Side(self._old), _Side(self._new)
        self._pair_unique(lambda node, side: (_sign(node), node.box, side.neighbours(node)))
        self._pair_unique(lambda node, _: _sign(node) if self._is_distinct(node) else None)
        self._pair_unique(lambda n, side: (_sign(n), row) if (row := side.neighbours(n)) or n.in_tree else None)
        self._pair_by_position()
        if allow_edits:
            self._pair_misreadings()
            self._pair_edits()
        return self._ids

    def _is_distinct(self, node: Node) -> bool:
        return bool(_sign(node)[1]) and self._before.count[node.text] == self._after.count[node.text] == 1

    def _unpaired(self) -> tuple[list[Node], list[int]]:
        taken = set(self._ids.values())
        # A tree node whose handle is gone has gone; only rows are re-created as they scroll.
        old = [node for node in self._old if node.id not in taken and (not node.in_tree or node.role in ROW_PARTS)]
        return old, [index for index in range(len(self._new)) if index not in self._ids] if old else []

    def _pair_unique(self, key: Callable[[Node, _Side], Hashable]) -> None:
        old, new = self._unpaired()
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for node in old:
            groups[key(node, self._before)][0].append(node.id)
        for index in new:
            groups[key(self._new[index], self._after)][1].append(index)
        for found, (ids, indices) in groups.items():
            if found is not None and len(ids) == len(indices) == 1:
                self._ids[indices[0]] = ids[0]

    def _moves(self) -> list[tuple[Box, Box]]:
        boxes = {node.id: node.box for node in self._old}
        return [(boxes[id_], self._new[index].box) for index, id_ in self._ids.items() if id_ in boxes]

    def _pair_by_position(self) -> None:
        # Look-alikes move as their nearest paired neighbour does, unless their row is another one.
        old, new = self._unpaired()
        moves = self._moves()
        alike: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index in new:
            alike[_sign(self._new[index])].append(index)
        for node in (node for node in old if _sign(node) in alike):
            was, now = min(moves, key=lambda move: move[0].distance(node.box), default=(node.box, node.box))
            expected = node.box.moved(now.left - was.left, now.top - was.top)
            for index in alike[_sign(node)]:
                other = self._new[index]
                if index in self._ids or expected.overlap(other.box) < 0.5:
                    continue
                before, after = set(self._before.neighbours(node)), set(self._after.neighbours(other))
                if before <= after or after <= before:
                    self._ids[index] = node.id
                    break

    def _pair_misreadings(self) -> None:
        # A hover or a highlight changes the pixels under a caption, and with them an unsure reading.
        old, new = self._unpaired()
        fresh = Index(self._new[index] for index in new)
        indices = {id(self._new[index]): index for index in new}
        for node in old:
            reread = [other for other in fresh.touching(node.box) if _is_reread(node, other)]
            row = self._before.neighbours(node) if reread else ()
            alike = [indices[id(other)] for other in reread if self._after.neighbours(other) == row]
            if len(alike) == 1 and alike[0] not in self._ids:
                self._ids[alike[0]] = node.id

    def _pair_edits(self) -> None:
        # Text that changed in place, while all around it stood still, is the same node: a display, a counter.
        old, new = self._unpaired()
        old, moves = [node for node in old if node.role not in CONTAINERS], self._moves()
        if len(old) > min(_MAX_EDITS, max(1, len(moves))) or any(was.share_in(now) < 0.3 for was, now in moves):
            return
        for node in old:
            fitting = [index for index in new if index not in self._ids and _in_place(node, self._new[index])]
            if len(fitting) == 1:
                self._ids[fitting[0]] = node.id


def _is_reread(old: Node, new: Node) -> bool:
    """Return whether they are two readings of one caption. With another number it is another thing."""
    if old.in_tree or new.in_tree or min(old.box.share_in(new.box), new.box.share_in(old.box)) < _SAME_INK:
        return False
    if old.text == new.text or not (old.text and new.text):
        return False
    if re.findall(r"\d+", old.text) != re.findall(r"\d+", new.text):
        return False
    is_unsure = GUESS in old.states | new.states
    return same_reading(old.text, new.text) or (
        is_unsure and SequenceMatcher(None, old.text, new.text).ratio() >= _LIKE_TEXT
    )


def _in_place(old: Node, new: Node) -> bool:
    a, b = old.box, new.box
    offset = min(abs(a.left - b.left), abs(a.right - b.right), abs(a.center[0] - b.center[0]))
    kinds = {_sign(old)[0], _sign(new)[0]}
    same_kind = len(kinds) == 1 or kinds == {"", ICON}
    edited = not old.in_tree and not new.in_tree and old.text != new.text and same_kind
    return edited and a.same_row(b) and offset <= a.height // 2
