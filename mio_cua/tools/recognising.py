"""Finds what a fingerprint was taken of: by structure first and pixels second, and nothing rather than a look-alike."""

from collections.abc import Callable, Iterator, Sequence

from mio_cua.formats.routine import Fingerprint, Place
from mio_cua.perception.sight import Look
from mio_cua.scene import context
from mio_cua.scene.context import digits_of, outline, says
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, TEXT_INPUTS, Node, Scene, Window
from mio_cua.scene.surfaces import blocked
from mio_cua.scene.targets import NotFound, fold, suggestions
from mio_cua.scene.text import describe, describe_window, quote
from mio_cua.settings.errors import ActionError
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.vision.images import Image
from mio_cua.vision.template import find_picture, in_theme_of

_LIKE, _SAME = 0.82, 0.96  # of a picture: where the text that is read must agree too, and where there is none
_NEARBY = 10  # names
_SIZE_SLACK = 3  # pixels


def surfaces_at(place: Place, scene: Scene, for_keys: Window | None = None) -> list[Window]:
    """The surfaces that are the place. Raises NotFound if there is none."""

    def fits(surface: Window) -> bool:
        if place.menu or place.dialog is None:
            return surface.kind == "popup" if place.menu else surface == scene.window
        return surface.kind == "dialog" and outline(surface.title) == outline(place.dialog)

    def says_it(surface: Window) -> bool:
        return context.spelled_by([place.says], [node for node in scene.nodes if node.surface == surface.id], True)

    window, open_now = scene.window, [s for s in scene.surfaces if s.id not in blocked(scene.surfaces)]
    found = [s for s in ([for_keys] if for_keys else open_now) if fits(s) and (not place.says or says_it(s))]
    if found and window and (not place.app or fold(place.app) == fold(window.app)):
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


class Search:
    """For one fingerprint in one look. `same_title` is whether the window has the title that it had."""

    def __init__(
        self, mark: Fingerprint, look: Look, surfaces: Sequence[Window], action: str | None, same_title: bool
    ) -> None:
        self._mark, self._look, self._scene, self._action, self._same_title = mark, look, look.scene, action, same_title
        ids = {surface.id for surface in surfaces}
        self._surfaces, self._pool = surfaces, [node for node in look.scene.nodes if node.surface in ids]

    def aim(self, picture: Image | None, check: Callable[[], None]) -> Aim:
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
            return Aim(found[0])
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
            return any(says(node, name, mark.guessed) for name in names if name) if mark.name else not node.name

        found = [node for node in self._pool if fits(node)]
        labels = {node.labelled_by for node in found}
        found = [node for node in found if node.id not in labels]
        return [node for node in found if HIDDEN not in node.states] or found

    def _in_context(self, nodes: Sequence[Node]) -> list[Node]:
        mark = self._mark
        found = [node for node in nodes if self._has_its_texts(node)]
        if mark.among:
            number, count = mark.among
            placed = found[number - 1 : number] if len(found) == count else []
            return [node for node in placed if self._stands_as_it_stood(node)]
        found = [node for node in found if self._has_its_company(node, alone=len(found) == 1)]
        return [node for node in found if node.role == mark.role] or found if len(found) > 1 else found

    def _has_its_texts(self, node: Node) -> bool:
        mark, scene = self._mark, self._scene
        if not context.spelled_by(mark.row, context.in_row(node, scene, widely=True), mark.guessed):
            return False
        return context.spelled_by(mark.under, context.above(node, scene)[: len(mark.under)], mark.guessed)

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

    def _at_point(self, picture: Image | None, check: Callable[[], None]) -> Aim:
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
        found = [Aim(node, (node.box.left + mark.at[0], node.box.top + mark.at[1])) for node in same]
        if mark.picture:
            pictured = [] if picture is None else self._pictured(picture, check)
            seen = [
                Aim(self._scene.node_at(box.center) or surface.as_node("canvas"), box.center)
                for box, surface in pictured
            ]
            in_place = [a for a in found if any(_close(a, other) for other in seen)]
            found = in_place or seen * (len(seen) == 1)
        if len(found) != 1:
            raise NotFound("{target} is not on screen.", target=self._words())
        return found[0]


def _close(one: Aim, other: Aim) -> bool:
    return all(abs(a - b) <= _SIZE_SLACK for a, b in zip(one.point or (), other.point or (), strict=True))
