"""What a routine remembers of one step: where it was done, on what, and what followed."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from mio_cua.formats.routine import Effect, Fingerprint, Place, RoutineStep
from mio_cua.formats.variables import expand
from mio_cua.scene.context import may_be_misread, outline, says, spelled_by, wording
from mio_cua.scene.diff import diff
from mio_cua.scene.graph import Scene
from mio_cua.scene.masking import in_strings
from mio_cua.scene.targets import NotFound, Query, fold, sightings
from mio_cua.scene.text import describe, quote
from mio_cua.settings.errors import ActionError, BrokeOff, UsageError
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Aimed, Tool
from mio_cua.tools.hands import Hands
from mio_cua.tools.pointer import Drag
from mio_cua.tools.recognising import Search, surfaces_at
from mio_cua.tools.scrolling import main_area, seek
from mio_cua.tools.workspace import Workspace
from mio_cua.vision.images import Image, load_image

Model = TypeVar("Model", bound=BaseModel)
_SCROLL_AFTER_S = 1.5
_POLL_S = 0.1


class Recall:
    def __init__(self, step: RoutineStep, folder: Path, wait_s: float, as_recorded: bool) -> None:
        """`as_recorded` is whether all values are those of the recorded run, so that the same texts will show."""
        self.step, self.wait_s, self._as_recorded = step, wait_s, as_recorded
        self._picture = cache(lambda name: _picture(folder, name))
        self.lost = False  # its place, target or effect was not found
        self.was_sent = False
        self.variables: Mapping[str, str] = {}
        self._in_place = self._followed = False
        self._searches = 0

    def aim(self, work: Workspace, tool: Tool, by_pixels: bool = True) -> Aim | None:
        self.lost, self._in_place, self.variables = True, False, work.variables
        aim = self._aim(work, tool, by_pixels)
        self.lost = False
        return aim

    def _aim(self, work: Workspace, tool: Tool, by_pixels: bool) -> Aim | None:
        scene, place = work.scene, _filled(self.step.place, work.variables)
        pointed = isinstance(tool, Aimed) and tool.spot.ways
        for_keys = work.guard.trail.surface(scene) if scene.surfaces and not pointed else None
        surfaces = surfaces_at(place, scene, for_keys) if place else list(scene.surfaces)
        self._in_place = True
        if place and for_keys:
            _check_focus(place, scene)
        if not (isinstance(tool, Aimed) and pointed):
            return tool.aim(scene, scene)
        same_title = not place or bool(
            place.dialog or (scene.window and fold(scene.window.title) == fold(place.window))
        )

        def found(mark: Fingerprint | None, query: Query | None, action: str | None) -> Aim | None:
            if not (mark := _for_query(_filled(mark, work.variables), query)):
                return None
            picture = self._picture(mark.picture) if by_pixels and mark.picture else None
            return Search(mark, work.look, surfaces, action, same_title).aim(picture, work.waiter.check)

        start = found(self.step.target, tool.spot.query, tool.offered)
        if not start:
            return tool.aim(scene, scene)
        if not isinstance(tool, Drag):
            return start
        return Aim(
            start.node,
            start.point,
            found(self.step.to, tool.end.query, "hover") or tool.end.resolve(scene, scene, "hover"),
        )

    def search(self, work: Workspace, hands: Hands, tool: Tool, waited_s: float) -> bool:
        """Follows the application into a window that came late, or scrolls for the target. Returns whether it did."""
        place, window = _filled(self.step.place, work.variables), work.scene.window
        if place and place.window and not self._followed and not (window and window.title == place.window):
            late = [w for w in work.windows() if (w.title, w.app) == (place.window, place.app) and work.is_new(w)]
            if len(late) == 1 and late[0].id != work.target:
                work.retarget(late[0], opened_by_us=True)
                self._followed = True
                return True
        # Early, for a target that is merely out of view, and last, for one that came late as well.
        due = (_SCROLL_AFTER_S, self.wait_s)[self._searches :]
        if not (self._in_place and self.step.target and tool.kind == "input" and due and waited_s > due[0]):
            return False
        self._searches += 1

        def is_there(scene: Scene) -> bool:
            try:
                return bool(self.aim(work, tool, by_pixels=False))
            except NotFound:
                return not self._in_place

        try:
            if seek(work, hands, main_area(work.scene), is_there) and not self.lost:
                hands.remarks.append(tr("it was scrolled into view first"))
        except ActionError:  # where it can't be scrolled, it may yet come
            return False
        return True

    def shows_effect(self, scene: Scene, variables: Mapping[str, str]) -> bool:
        effect = _filled(self.step.effect, variables)
        return bool(effect and (effect.opens or effect.closes or effect.shows)) and not _missing(effect, scene)

    def await_effect(self, work: Workspace, before: Scene) -> None:
        if not (effect := _filled(self.step.effect, work.variables)):
            return
        self.was_sent = True

        def missing() -> str | None:
            changed = bool(diff(before, work.scene))
            # Other values bring other texts, so then any change will do.
            texts = effect.shows if self._as_recorded or not changed else ()
            absent = _missing(effect.model_copy(update={"shows": texts}), work.scene)
            return absent or (tr("a change on the screen") if effect.changes and not changed else None)

        if missing() and not work.waiter.until(lambda: work.refresh() and not missing(), self.wait_s, _POLL_S):
            self.lost = True
            raise BrokeOff(
                "It was sent, but this didn't follow within {seconds:g} s: {effect}.",
                seconds=self.wait_s,
                effect=missing(),
            )


def _filled(model: Model | None, variables: Mapping[str, str]) -> Model | None:
    return model and model.model_validate(in_strings(model.model_dump(mode="json"), lambda t: expand(t, variables)))


def _for_query(mark: Fingerprint | None, query: Query | None) -> Fingerprint | None:
    """The step's own words rule: where a person has changed them, the fingerprint is of something else."""
    if not mark or not query:
        return mark
    if wording(query.text) != wording(mark.name or mark.role):
        return None
    if query.near and wording(query.near) not in map(wording, (*mark.row, *mark.under)):
        beside = {"under": (query.near,), "row": ()} if mark.under else {"row": (query.near,)}
        return mark.model_copy(update=beside | {"among": None})
    return mark


def _check_focus(place: Place, scene: Scene) -> None:
    focus = scene.focused
    if place.focus and focus and focus.ref and "type" in focus.actions and not says(focus, place.focus, False):
        raise NotFound(
            "The keys belong in {name}, but {node} has the focus.", name=quote(place.focus), node=describe(focus)
        )


def _missing(effect: Effect | None, scene: Scene) -> str | None:
    assert effect
    titles = [outline(surface.title) for surface in scene.surfaces if surface.kind == "dialog"]
    if effect.opens and outline(effect.opens) not in titles:
        return tr("the dialog {title} opens", title=quote(effect.opens))
    if effect.closes and outline(effect.closes) in titles:
        return tr("the dialog {title} closes", title=quote(effect.closes))
    if effect.shows and not any(_is_shown(text, scene) for text in effect.shows):
        return tr("{text} shows", text=" / ".join(map(quote, effect.shows)))
    return None


def _is_shown(text: str, scene: Scene) -> bool:
    misread = (may_be_misread(text, node.value or node.text) for node in scene.nodes if not node.ref)
    return bool(sightings(scene, text)) or spelled_by([text], scene.nodes, True) or any(misread)


def _picture(folder: Path, name: str) -> Image | None:
    """A routine that was copied without its pictures still has its structure."""
    try:
        return load_image(folder / name)
    except UsageError:
        return None
