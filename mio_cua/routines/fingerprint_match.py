"""Finds what a fingerprint was taken of: by structure first and pixels second, and nothing rather than a look-alike."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import fits_wildcard, normalize
from mio_cua.core.variables import expand
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.perception.scene_builder import Observation
from mio_cua.routines import context
from mio_cua.routines.columns import table_of
from mio_cua.routines.context import digits_of, outline, says
from mio_cua.routines.effects import is_same_title
from mio_cua.routines.format import Column, Fingerprint, StepLocation, filled
from mio_cua.routines.recorded_text import RecordedText, Values
from mio_cua.scene.alerts import is_question
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, TEXT_INPUTS, Node, Scene, Window
from mio_cua.scene.surfaces import blocked
from mio_cua.scene.targets import NotFound, suggestions
from mio_cua.scene.text import describe, describe_window, quote
from mio_cua.vision.images import Image
from mio_cua.vision.template import find_picture, in_theme_of

_LIKE, _SAME = 0.82, 0.96  # of a picture: where the text that is read must agree too, and where there is none
_NEARBY = 10  # names
_SIZE_SLACK = 3  # pixels


def surfaces_at(
    recorded: StepLocation, scene: Scene, for_keys: Window | None = None, values: Values | None = None
) -> list[Window]:
    """The surfaces that are the place. Raises NotFound if there is none."""
    values = values or Values()
    place = filled(recorded, values.now)

    def fits(surface: Window) -> bool:
        if place.menu or place.dialog is None:
            return surface.kind == "popup" if place.menu else surface == scene.window
        return surface.kind == "dialog" and is_same_title(recorded.dialog or "", surface.title, values)

    def says_it(surface: Window) -> bool:
        nodes, message = (
            [node for node in scene.nodes if node.surface == surface.id],
            RecordedText(recorded.says, values),
        )
        # A notice may give another serial number. But "Delete 300 files?" is not the question that was answered.
        may_vary = not is_question(place.says) or (
            message.has_variable and place.says != expand(recorded.says, values.recorded)
        )
        return context.spelled_by([place.says], nodes, True) or (
            may_vary and any(message.is_whole_of(node.text) for node in nodes)
        )

    window, open_now = scene.window, [s for s in scene.surfaces if s.id not in blocked(scene.surfaces)]
    found = [s for s in ([for_keys] if for_keys else open_now) if fits(s) and (not place.says or says_it(s))]
    if found and window and (not place.app or normalize(place.app) == normalize(window.app)):
        return found
    wanted = tr("a menu") if place.menu else quote(place.dialog or place.window or place.app)
    there = for_keys or next(reversed(open_now), None)
    raise NotFound(
        "The step belongs in {place}, but the screen shows {surface}.",
        place=f"{wanted} ({quote(place.says, 60)})" if place.says else wanted,
        surface=f"{describe_window(there)} {quote(context.message_of(there.id, scene), 60)}".removesuffix(' ""')
        if there
        else tr("none"),
    )


def in_its_column(cell: Node, scene: Scene, column: Column | None, recorded: str, guessed: bool = False) -> bool:
    """Return whether a text stands in the column in which the routine recorded it, or its variable's first value."""
    table = table_of(cell, scene)
    return (
        table.is_recorded_column(column.number, column.heading, recorded, guessed)
        if column
        else table.is_likely_column(recorded)
    )


def other_column(text: str) -> NotFound:
    return NotFound("{text} stands only in another column than the one that names the routine's row.", text=quote(text))


class FingerprintSearch:
    """For one fingerprint in one look. `same_title` is whether the window has the title that it had.

    `patterns` are those of its texts in which a `*` is a wildcard. `recorded` has what its texts were in the recording.
    """

    def __init__(
        self,
        mark: Fingerprint,
        look: Observation,
        surfaces: Sequence[Window],
        action: str | None,
        same_title: bool,
        patterns: Container[str] = (),
        recorded: Mapping[str, str] | None = None,
    ) -> None:
        self._patterns, self._recorded = patterns, recorded or {}
        self._mark, self._look, self._scene, self._action, self._same_title = mark, look, look.scene, action, same_title
        ids = {surface.id for surface in surfaces}
        self._surfaces, self._pool = surfaces, [node for node in look.scene.nodes if node.surface in ids]

    def resolve(self, picture: Image | None, check: Callable[[], None]) -> ResolvedTarget:
        """Raises NotFound. With no `picture`, only the structure counts."""
        mark = self._mark
        if mark.at:
            return self._at_point(picture, check)
        named = self._named()
        # A button with no name could be any other.
        faceless = not mark.name and mark.picture and mark.role not in TEXT_INPUTS | CONTAINERS
        found = [] if faceless else self._in_context(named)
        if not found and picture is not None:
            found = self._in_context(list(self._nodes_pictured(picture, check)))
        if len(found) == 1:
            if self._action and self._action not in found[0].actions:
                raise NotFound("{node} is disabled.", node=describe(found[0]))
            return ResolvedTarget(found[0])
        if not found and (
            stray := next(filter(None, map(self._in_another_column, filter(self._has_its_texts, named))), None)
        ):
            raise other_column(stray)
        if found or named:
            raise NotFound(
                "{target} can't be told from look-alikes, or only they are there: {nodes}.",
                target=self._words(),
                nodes=", ".join(self._with_row(node) for node in (found or named)[:5]),
            )
        nodes = suggestions(self._scene, mark.name, self._action)
        raise NotFound("{target} is not on screen.", "Nearest: {nodes}", target=self._words(), nodes=nodes)

    def _words(self) -> str:
        beside = ", ".join(quote(text, 40) for text in (*self._mark.row, *self._mark.under))
        return f"{self._mark.role} {quote(self._mark.name, 60)}" + f" ({beside})" * bool(beside)

    def _with_row(self, node: Node) -> str:
        beside = ", ".join(quote(other.text, 40) for other in context.in_row(node, self._scene)[:3])
        return describe(node) + f" ({beside})" * bool(beside)

    def _named(self) -> list[Node]:
        mark = self._mark
        sure = not mark.guessed and any(node.ref for node in self._pool)

        def fits(node: Node) -> bool:
            if sure and not node.ref:
                return False
            if (sure or not mark.name or node.role in CONTAINERS) and node.role != mark.role:
                return False
            if self._action and node.actions and self._action not in node.actions:
                return False
            names = (mark.name,) if sure else (mark.name, mark.label)
            return any(self._says(node, name) for name in names if name) if mark.name else not node.name

        found = [node for node in self._pool if fits(node)]
        labels = {node.labelled_by for node in found}
        found = [node for node in found if node.id not in labels]
        return [node for node in found if HIDDEN not in node.states] or found

    def _in_context(self, nodes: Sequence[Node]) -> list[Node]:
        mark = self._mark
        found = [node for node in nodes if self._has_its_texts(node) and not self._in_another_column(node)]
        if mark.among:
            number, count = mark.among
            placed = found[number - 1 : number] if len(found) == count else []
            return [node for node in placed if self._stands_as_it_stood(node)]
        found = [node for node in found if self._has_its_company(node, alone=len(found) == 1)]
        return [node for node in found if node.role == mark.role] or found if len(found) > 1 else found

    def _says(self, node: Node, text: str) -> bool:
        if text in self._patterns:
            return any(fits_wildcard(name, text) for name in node.names)
        return says(node, text, self._mark.guessed)

    def _has_its_texts(self, node: Node) -> bool:
        mark, scene = self._mark, self._scene

        def are_among(texts: Sequence[str], nodes: Sequence[Node]) -> bool:
            plain = [text for text in texts if text not in self._patterns]
            wild = (any(self._says(other, text) for other in nodes) for text in texts if text in self._patterns)
            return context.spelled_by(plain, nodes, mark.guessed) and all(wild)

        if not are_among(mark.row, context.in_row(node, scene, widely=True)):
            return False
        return are_among(mark.under, context.above(node, scene)[: len(mark.under)])

    def _in_another_column(self, node: Node) -> str | None:
        """Return the text that should tell its row, but stands in the wrong column."""
        mark, columns = self._mark, {column.text: column for column in self._mark.columns}
        row = context.in_row(node, self._scene, widely=True) if mark.row and not mark.under else []
        cells = {text: [other for other in row if self._says(other, text)] for text in mark.row}
        is_key = mark.name in columns or (mark.name in self._recorded and not mark.row)
        if is_key and node.role in context.WORDS and table_of(node, self._scene).holds_records:
            cells[mark.name] = [node]
        for text, own in cells.items():
            # With no recorded column only the first text is judged, since the others stand to its right.
            if own and (text in columns or text == next(iter(cells))):
                column, recorded = columns.get(text), self._recorded.get(text, text)
                if not any(in_its_column(cell, self._scene, column, recorded, mark.guessed) for cell in own):
                    return text
        return None

    def _has_its_company(self, node: Node, alone: bool) -> bool:
        mark = self._mark
        if mark.row or mark.under or (alone and context.is_subject(mark.role, mark.name)):  # other rows come and go
            return self._same_title or self._kept_neighbours(node, None) > 0
        # It had no subject in its row and no look-alike, so one that has either must stand just as it stood.
        known = {outline(name) for name in mark.neighbours}
        strange = any(outline(other.text) not in known for other in context.in_row(node, self._scene))
        return self._kept_neighbours(node, None if alone and not strange else _NEARBY) >= 0.5

    def _stands_as_it_stood(self, node: Node) -> bool:
        names = [outline(name) for name in self._mark.neighbours]
        near = [outline(other.name) for other in context.nearest_names(node, self._scene)[: len(names) + 2]]
        return [name for name in near if name in names] == names

    def _kept_neighbours(self, node: Node, among_nearest: int | None) -> float:
        near, names = context.nearest_names(node, self._scene)[:among_nearest], self._mark.neighbours
        return sum(any(says(other, name, True) for other in near) for name in names) / len(names) if names else 1

    def _pictured(self, picture: Image, check: Callable[[], None]) -> list[tuple[Box, Window]]:
        if not (frame := self._look.frame):
            return []
        named = self._mark.name and not self._mark.at
        try:
            matches = find_picture(frame.image, in_theme_of(picture, frame.image), _LIKE if named else _SAME, check)
        except ActionError:  # it is blank
            return []
        placed = [(box := match.box.moved(*frame.box.corner), self._scene.surface_at(box.center)) for match in matches]
        return [(box, surface) for box, surface in placed if surface and surface in self._surfaces]

    def _nodes_pictured(self, picture: Image, check: Callable[[], None]) -> Iterator[Node]:
        for box, surface in self._pictured(picture, check):
            there = [n for n in self._pool if n.surface == surface.id and n.role not in CONTAINERS]
            there = [n for n in there if max(n.box.share_in(box), box.share_in(n.box)) > 0.5]
            if there and all(map(self._may_be, there)):
                yield max(there, key=lambda node: (node.box.clip(box).area, -node.box.area))

    def _may_be(self, node: Node) -> bool:
        """Whether a node that looks the same says nothing else. Pixels can't tell "Bill E" from "Bill F"."""
        mark, said = self._mark, "" if ICON in node.states else node.name or node.value or ""
        if node.ref and not mark.guessed:
            return not (node.name or mark.name) and node.role == mark.role
        letters = iter(outline(mark.name))
        return all(char in letters for char in outline(said)) and digits_of(said) in ([], digits_of(mark.name))

    def _at_point(self, picture: Image | None, check: Callable[[], None]) -> ResolvedTarget:
        """A spot on a canvas is known by its picture, or if it is blank by its place in a canvas of the same size."""
        mark = self._mark
        assert mark.at
        whole = [surface.as_node("canvas") for surface in self._surfaces]
        holders = self._named() or whole * (mark.role == "canvas" and not mark.name)
        same = [
            n
            for n in holders
            if mark.size and max(abs(a - b) for a, b in zip(n.box[2:], mark.size, strict=True)) <= _SIZE_SLACK
        ]
        found = [ResolvedTarget(node, (node.box.left + mark.at[0], node.box.top + mark.at[1])) for node in same]
        if mark.picture:
            pictured = [] if picture is None else self._pictured(picture, check)
            seen = [
                ResolvedTarget(self._scene.node_at(box.center) or surface.as_node("canvas"), box.center)
                for box, surface in pictured
            ]
            in_place = [a for a in found if any(_close(a, other) for other in seen)]
            found = in_place or seen * (len(seen) == 1)
        if len(found) != 1:
            raise NotFound("{target} is not on screen.", target=self._words())
        return found[0]


def _close(one: ResolvedTarget, other: ResolvedTarget) -> bool:
    return all(abs(a - b) <= _SIZE_SLACK for a, b in zip(one.point or (), other.point or (), strict=True))
