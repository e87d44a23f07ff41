"""Finding the one node that a piece of text means."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene, Window
from mio_cua.scene.text import describe, quote
from mio_cua.settings.errors import ActionError
from mio_cua.settings.messages import tr

_MOST_SUGGESTED = 5
# What people call a role takes in its close kin.
_KIN = {"button": {"toggle"}, "field": TEXT_INPUTS, "item": {"cell", "menuitem"}, "menu": {"menuitem"}}
# A sign on a button may be taken for an icon.
_ICON_OF_SIGN = {"+": "add", "-": "minus", "×": "close", "x": "close", "<": "back", ">": "forward", "...": "more"}
_ACCESS_KEY = re.compile(r"\(&?[a-z0-9]\)$")


class NotFound(ActionError):
    """No node fits now; one may yet appear."""


@dataclass(frozen=True)
class Query:
    text: str
    role: str | None = None
    near: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, (self.role, quote(self.text), self.near and f"near {quote(self.near)}")))


def fold(text: str) -> str:
    """The text without the differences that a person doesn't see or mean: case, spacing, full-width forms."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return " ".join("".join(char for char in text if unicodedata.category(char) != "Cf").split())


def holds(whole: str, part: str, exact: bool = False) -> bool:
    """Whether `part` stands in `whole`, and not as a piece of a number: "56" is not in "56088", "5.6" or "-56"."""
    whole, part = (text.replace("\r\n", "\n") if exact else fold(text) for text in (whole, part))
    if not part:
        return False
    before = r"(?<!\d)(?<!\d[.,])(?<!(?<![\w)])[-.])" if part[0].isdigit() else ""
    after = r"(?![.,]?\d)" if part[-1].isdigit() else ""
    pattern = re.compile(before + re.escape(part) + after)
    ungrouped = re.sub(r"(?<![\d.,])\d{1,3}(,\d{3})+(?!\d)", lambda number: number[0].replace(",", ""), whole)
    return bool(pattern.search(whole) or pattern.search(ungrouped))


def bare(text: str) -> str:
    """A caption without its trailing colon, ellipsis or access key, as in "保存(S)..."."""
    return _ACCESS_KEY.sub("", fold(text).rstrip(":. ")).rstrip() or fold(text)


_MATCHES: tuple[Callable[[str, str], bool], ...] = (
    lambda name, text: name.strip() == text.strip(),
    lambda name, text: bare(name) == bare(text),
    holds,
)


def _written(node: Node) -> tuple[str, ...]:
    return tuple(name for name in node.names if name != node.text) if ICON in node.states else node.names


def _best(nodes: Sequence[Node], text: str) -> tuple[int, list[Node]]:
    """The nodes that match most exactly, and how loose that match is."""
    icons = [node for node in nodes if ICON in node.states and node.text in (fold(text), _ICON_OF_SIGN.get(fold(text)))]
    for looseness, matches in enumerate(_MATCHES):
        # Our name for an icon counts after a caption that is the text, and before one that only holds it.
        if matches is holds and icons:
            return looseness - 1, icons
        if found := [node for node in nodes if any(matches(name, text) for name in _written(node))]:
            # The pixels' reading of a named control counts only where no name fits.
            named = [node for node in found if any(matches(name, text) for name in (node.text, node.label) if name)]
            return looseness, named or found
    # What has no name is known by its role or its content.
    by_role = [node for node in nodes if node.role == fold(text)]
    return len(_MATCHES), by_role or [node for node in nodes if node.value and holds(node.value, text)]


def find(scene: Scene, query: Query, action: str | None) -> Node:
    """The one node that offers `action` and fits the query."""
    roles = {query.role, *_KIN.get(query.role or "", ())}
    # A role from pixels is a guess, so such a node may be whatever the query calls it.
    pool = [node for node in scene.nodes if not query.role or node.role in roles or node.source == "vision"]
    looseness, found = _best([node for node in pool if action is None or action in node.actions], query.text)
    unusable_looseness, unusable = _best([node for node in pool if "disabled" in node.states], query.text)
    if action and unusable and (not found or unusable_looseness < looseness):
        # A disabled "Save" must not hand the click to "Save As".
        raise NotFound("{node} is disabled.", node=describe(unusable[0]))
    if not found:
        raise NotFound(
            "Nothing that offers {action} matches {query}.",
            "Nearest: {nodes}",
            action=action or "read",
            query=query,
            nodes=suggestions(scene, query.text, action),
        )
    found = [node for node in found if node.role in roles] or found
    found = _beside(scene, found, query.near) if query.near else _foremost(scene, found, looseness)
    if len(found) > 1:
        raise ActionError(
            "{query} matches {count} nodes: {nodes}.",
            "Add a role or `near`.",
            query=query,
            count=len(found),
            nodes=", ".join(describe(node) for node in found[:_MOST_SUGGESTED]),
        )
    return _with_ink_on(found[0], query.text)


def matching(scene: Scene, text: str) -> list[Node]:
    """All the nodes that a text could mean or that show it, the most exact first."""
    labels = {node.labelled_by for node in scene.nodes}
    found = {node.id: node for node in (*_best(scene.nodes, text)[1], *showing(scene, text))}
    return [node for node in found.values() if node.id not in labels]


def _with_ink_on(node: Node, text: str) -> Node:
    """A caption from pixels may run over several controls, so a click goes to the part that was named."""
    whole, start = fold(node.text), fold(node.text).find(fold(text))
    if node.source != "vision" or node.role not in STATIC | {"link"} or start < 0:
        return node
    widths = [2 if unicodedata.east_asian_width(char) == "W" else 1 for char in whole]
    left, right = (
        node.box.left + node.box.width * sum(widths[:n]) // sum(widths) for n in (start, start + len(fold(text)))
    )
    return replace(node, ink=Box.from_edges(left, node.box.top, right, node.box.bottom))


def _foremost(scene: Scene, found: list[Node], looseness: int) -> list[Node]:
    """Breaks only the ties that are none to a person: an open menu comes first, and a control before its label."""
    popups = {surface.id for surface in scene.surfaces if surface.kind == "popup"}
    found = [node for node in found if node.surface in popups] or found
    labels = {node.labelled_by for node in found}
    found = [node for node in found if node.id not in labels] or found
    found = [node for node in found if node.role not in CONTAINERS] or found
    found = [node for node in found if HIDDEN not in node.states] or found
    controls = [node for node in found if node.role not in STATIC]
    return controls if controls and looseness < 2 else found


def _beside(scene: Scene, found: list[Node], near: str) -> list[Node]:
    _, anchors = _best(scene.nodes, near)
    if not anchors:
        raise NotFound(
            "Nothing matches near {near}.", "Nearest: {nodes}", near=quote(near), nodes=suggestions(scene, near, None)
        )
    pairs = [(node, anchor) for node in found for anchor in anchors if node.surface == anchor.surface]
    pairs = [(node, anchor) for node, anchor in pairs if node is not anchor] or pairs
    in_row = [(node, anchor) for node, anchor in pairs if node.box.same_row(anchor.box)]
    if not in_row:
        # A candidate in a row that names something else belongs to that row.
        pairs = [(node, anchor) for node, anchor in pairs if not _has_own_subject(scene, node, anchor)]
    pairs = in_row or pairs
    if not pairs:
        raise NotFound("Nothing matches near {near}.", "Nearest: {nodes}", near=quote(near), nodes=describe(found[0]))
    winners: dict[int, Node] = {}
    for anchor in anchors:
        gaps = {node.id: node.box.distance(anchor.box) for node, paired in pairs if paired is anchor}
        winners |= {id_: scene.by_id[id_] for id_, gap in gaps.items() if gap <= min(gaps.values()) + 2}
    return list(winners.values())


def _has_own_subject(scene: Scene, node: Node, anchor: Node) -> bool:
    return any(
        other.role == anchor.role
        and other.id not in (node.id, node.labelled_by)
        and other.box.same_row(node.box)
        and abs(other.box.left - anchor.box.left) < 8
        for other in scene.nodes
    )


def in_another_row(node: Node, before: Scene, after: Scene) -> bool:
    """Whether a node that has look-alikes now stands in a row with another subject, as in a list that was sorted."""

    def subject(scene: Scene) -> str:
        row = scene.by_id[node.id].row
        return next((other.text for other in scene.nodes if other.row == row and other.role in STATIC | ROW_PARTS), "")

    alike = sum((other.role, other.text) == (node.role, node.text) for other in before.nodes) > 1
    return alike and subject(before) != subject(after)


def suggestions(scene: Scene, text: str, action: str | None) -> str:
    """The valid choices whose names are most like `text`."""
    offered = [node for node in scene.nodes if action is None or action in node.actions]

    def likeness(node: Node) -> float:
        return max(
            (difflib.SequenceMatcher(None, fold(name)[:80], fold(text)).ratio() for name in node.names), default=0
        )

    return ", ".join(map(describe, sorted(offered, key=likeness, reverse=True)[:_MOST_SUGGESTED])) or tr("none")


def showing(scene: Scene, text: str) -> list[Node]:
    """The nodes whose text or value holds `text`. A phrase may run over neighbours in a row."""
    found = [node for node in scene.nodes if any(holds(said, text) for said in _said(node))]
    if found or " " not in fold(text):
        return found
    rows: dict[int, list[Node]] = {}
    for node in scene.nodes:
        rows.setdefault(node.row, []).append(node)
    return [row[0] for row in rows.values() if holds(" ".join(_words(node) for node in row), text)]


def _said(node: Node) -> tuple[str, ...]:
    if HIDDEN in node.states:
        return "", "", ""
    return node.text * (ICON not in node.states), node.value or "", node.shown_as


def _words(node: Node) -> str:
    text, value, _ = _said(node)
    return value or text


def sightings(scene: Scene, text: str) -> int:
    """In how many nodes and titles the text stands."""
    return len(showing(scene, text)) + sum(holds(surface.title, text) for surface in scene.surfaces)


def find_window(windows: Sequence[Window], title: str) -> Window:
    """The topmost window with this id or title: an exact title first, then a part of one, then an application."""
    tests: tuple[Callable[[Window], bool], ...] = (
        lambda window: title in (window.id, window.title),
        lambda window: fold(title) == fold(window.title),
        lambda window: bool(fold(title)) and fold(title) in fold(window.title),
        lambda window: fold(title) == fold(window.app),
    )
    for test in tests:
        if found := [window for window in windows if test(window)]:
            return found[-1]
    titles = ", ".join(quote(window.title, 60) for window in reversed(windows)) or tr("none")
    raise NotFound("No window's title holds {title}.", "Open windows: {titles}", title=quote(title), titles=titles)
