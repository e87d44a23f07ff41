"""An assistant's steps, each through the bench as a run's are, and what it is told of them."""

import json
from collections.abc import Sequence, Set

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.perception.pictures import Picture
from mio_cua.scene.diff import diff
from mio_cua.scene.graph import Scene
from mio_cua.scene.surfaces import main_window
from mio_cua.server.client_view import ClientView, point_of
from mio_cua.server.messages import Reply
from mio_cua.server.render import MOST_TOKENS, describe_picture, fit_output, new_surfaces, render_receipt
from mio_cua.server.rotation import Journal
from mio_cua.server.toolsets import TOOLS, ClientCall
from mio_cua.session.session import Bench
from mio_cua.session.start_window import works_in_target

_WAITS = ("wait_for", "expect", "sleep")
_SHOWS_IDS = ("observe_scene", "analyze_page", "find", "screenshot")
_TAKE_THE_FRONT = (*_SHOWS_IDS, "ocr_text", "read_text", "read_all")  # when no window has been chosen


class Acting:
    """For one request."""

    def __init__(self, bench: Bench, journal: Journal, view: ClientView, persistent: bool) -> None:
        self._bench, self._journal, self._persistent = bench, journal, persistent
        self.work, self.view = bench.work, view
        self.picture: Picture | None = None
        self.layout_before = frozenset[str]()  # the last step
        self._chosen_from = view.shown
        self._known: set[str] | None = None  # the surfaces that the assistant has seen, or named

    def one(self, step: ClientCall) -> Reply:
        receipt = fit_output(self.do(step), step.call, MOST_TOKENS)
        if step.call.tool == "hold" and not receipt.delivered:
            self.work.held.release_all()
        return self.reply([render_receipt(receipt), receipt.output or ""], [receipt])

    def reply(self, texts: Sequence[str], receipts: list[Receipt]) -> Reply:
        work, picture, more = self.work, self.picture, []
        if any(receipt.diff for receipt in receipts):
            more.append(new_surfaces(self._known or (), work.scene, work.viewport))
        if picture and picture.windows:
            more.append(describe_picture(picture, self._persistent))
        if work.held.names:
            more.append(tr("Held down: {names}", names=json.dumps(work.held.names)))
        images = [picture.image] if picture else []
        return Reply("ok" if receipts[-1].delivered else "undelivered", [*texts, *more], images, receipts)

    def do(self, step: ClientCall, foreseen: Set[str] | None = None, patient: bool = False) -> Receipt:
        """`foreseen` are the surfaces that keys may go to. A `patient` step waits for a target that it names."""
        work, view, target = self.work, self.view, self.work.target
        call, kind, refusal = step.call, TOOLS[step.call.tool].kind, None
        try:
            call = self._aim(step)
        except ActionError as error:
            refusal = str(error)
        told = view.shown
        if work.target != target or (kind == "input" and not told):
            work.refresh()
        if self._known is None or work.target != target:
            self._known = {*(self._known or ()), *(told or work.scene).layout}
            foreseen = told.layout if told else None
        if kind == "input" and not refusal:
            refusal = _unforeseen(call, foreseen, work.scene)
        shown = None if patient and call.args.get("target") else self._meant(call, told)
        self.layout_before = work.scene.layout
        receipt = self._bench.act(call, self._journal.recorder(), shown, refusal)
        if receipt.delivered:
            self.picture = work.picture or self.picture
            view.note_places(call)
        if call.tool in _SHOWS_IDS:
            self._known |= work.scene.layout
        elif told and told.window and not receipt.diff and (call.tool in _WAITS or told.layout != work.scene.layout):
            receipt = receipt.model_copy(update={"diff": diff(told, work.scene)})
        elif kind not in ("input", "window"):
            return receipt
        view.note_scene()
        return receipt

    def _meant(self, call: Call, told: Scene | None) -> Scene:
        """The ids in a batch were all chosen before its first step."""
        first, by_id = self._chosen_from, call.args.keys() & {"element_id", "to_element_id"}
        same_window = first and first.window and first.window.id == self.work.target
        return first if first and by_id and same_window else told or self.work.scene

    def _aim(self, step: ClientCall) -> Call:
        """Makes the window that the step is meant for the target. Input never falls to another when that closes."""
        work, (call, window) = self.work, self.view.placed(step)
        if window and (main_window(window, work.desktop.windows()).id != work.target or not work.has_chosen):
            self._bench.act(Call(tool="use_window", args={"title": window.id}), self._journal.recorder())
        is_first = works_in_target(call, TOOLS) and not self.view.has_seen_a_window
        if (call.tool in _TAKE_THE_FRONT or is_first) and not (work.has_chosen or _is_placed(call)):
            work.start_nowhere()
            work.start_in(None)
        return call


def _is_placed(call: Call) -> bool:
    return bool(call.args.get("element_id") or point_of(call))


def _unforeseen(call: Call, foreseen: Set[str] | None, scene: Scene) -> str | None:
    """Keys that were meant for one window must not answer a dialog that nobody has looked for."""
    if foreseen is None or call.args.get("target") or call.args.get("element_id"):
        return None
    if any(surface.kind in ("window", "dialog") and surface.id not in foreseen for surface in scene.surfaces):
        return tr("A dialog or window has opened. Look at it, name a target in it, or put a wait_for before this step.")
    return None
