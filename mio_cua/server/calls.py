"""Performs a client's calls through the session, and words the reply."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from mio_cua.core.errors import ActionError, MioError
from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.locator import Locator
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import CallOptions
from mio_cua.perception.pictures import Picture
from mio_cua.scene.diff import diff
from mio_cua.scene.graph import Scene
from mio_cua.scene.surfaces import main_window
from mio_cua.scene.text import quote
from mio_cua.server.client_view import ClientView
from mio_cua.server.messages import ClientCall, Reply
from mio_cua.server.render import MAX_TOKENS, describe_picture, fit_output, new_surfaces, render_receipt, tokens_in
from mio_cua.session.batch import Batch
from mio_cua.session.session import Session

_MIN_TOKENS = 100  # for the output of each step


class CallHandler:
    """Serves one request."""

    def __init__(self, session: Session, view: ClientView, report: Callable[[str], None], can_hold: bool) -> None:
        self._session = session
        self._report = report
        self._can_hold = can_hold
        self._batch = Batch(session)
        self._first_shown = view.shown  # the ids in a batch were all chosen from this scene
        self._known_surfaces: set[str] | None = None  # those that the client has seen, or named
        self.runtime = session.runtime
        self.view = view
        self.picture: Picture | None = None
        self.lines: list[str] = []  # after a stop, these still tell which steps were done

    def run_one(self, call: ClientCall) -> Reply:
        receipt = self._fit(self.perform(call), call, MAX_TOKENS)
        return self._reply([render_receipt(receipt), receipt.output or ""], [receipt])

    def run_steps(self, calls: Sequence[ClientCall]) -> Reply:
        receipts: list[Receipt] = []
        room = float(MAX_TOKENS)
        try:
            for receipt in self.run_batch(calls, waits=True):
                receipts.append(receipt := self._fit(receipt, calls[len(receipts)], max(_MIN_TOKENS, room / 3)))
                output = "" if receipt.output is None else f"\n{quote(receipt.output, len(receipt.output))}"
                self.lines.append(f"{len(receipts)}. {render_receipt(receipt)}{output}")
                room -= tokens_in(self.lines[-1])
                self._report(f"{len(receipts)}/{len(calls)} {render_receipt(receipt)}")
        except MioError:
            name = calls[min(len(receipts), len(calls) - 1)].call.tool
            self.lines.append(f"{len(receipts) + 1}. {name}: {tr('broken off, so its outcome is unknown')}")
            raise
        if left := len(calls) - len(receipts):
            self.lines.append(tr("Not done: the steps after it ({count}).", count=left))
        return self._reply(["\n".join(self.lines)], receipts)

    def run_batch(self, calls: Sequence[ClientCall], waits: bool = False) -> Iterator[Receipt]:
        pairs = zip_longest(calls, calls[1:])
        return self._batch.run(pairs, lambda pair: self.perform(pair[0], waits, following=pair[1]))

    def perform(self, given: ClientCall, waits: bool = False, following: ClientCall | None = None) -> Receipt:
        """Perform one call in the window that it is meant for. With `waits`, it waits for a target that it names."""
        runtime, view, last_target = self.runtime, self.view, self.runtime.target_window.id
        call, spec, refusal = given.call, self._session.tools[given.call.tool].spec, None
        try:
            call = self._select_window(given)
        except ActionError as error:
            refusal = str(error)
        shown = view.shown
        if runtime.target_window.id != last_target or (spec.kind == "input" and not shown):
            runtime.observer.refresh()
        if self._known_surfaces is None or runtime.target_window.id != last_target:
            self._known_surfaces = {*(self._known_surfaces or ()), *(shown or runtime.scene).layout}
            self._batch.expected_surfaces = shown.layout if shown else None
        locator = Locator(None if waits and call.args.get("target") else self._chosen_from(call, shown))
        options = CallOptions(
            view.viewport, self._report, can_hold=self._can_hold, following=following.call if following else None
        )
        receipt, picture = self._batch.perform(call, locator, options, refusal)
        if receipt.delivered:
            self.picture = picture or self.picture
            view.note_coordinates(spec, picture)
        if spec.gives_ids:
            self._known_surfaces |= runtime.scene.layout
        elif shown and shown.window and not receipt.diff and (spec.waits_for or shown.layout != runtime.scene.layout):
            receipt = receipt.model_copy(update={"diff": diff(shown, runtime.scene)})
        elif spec.kind not in ("input", "window"):
            return receipt
        self._session.note_shown()
        return receipt

    def _chosen_from(self, call: Call, shown: Scene | None) -> Scene:
        first, by_id = self._first_shown, call.args.keys() & self._session.tools[call.tool].arguments(Arg.NODE_ID)
        same_window = first and first.window and first.window.id == self.runtime.target_window.id
        return first if first and by_id and same_window else shown or self.runtime.scene

    def _select_window(self, given: ClientCall) -> Call:
        """Make the window that the call is meant for the target. Input never falls to another when that one closes."""
        runtime, target = self.runtime, self.runtime.target_window
        call, window = self.view.locate(given)
        if window and (main_window(window, runtime.desktop.windows()).id != target.id or not target.is_chosen):
            self._session.perform(Call(tool="use_window", args={"title": window.id}))
        tool = self._session.tools[call.tool]
        takes_front = tool.spec.group == "Seeing" or not any(self._session.shown.by_window)
        is_placed = call.args.get("element_id") or self.view.point_of(call)
        if takes_front and tool.uses_target_window(call.args) and not (target.is_chosen or is_placed):
            target.clear()
            runtime.start_in(None)
        return call

    def _fit(self, receipt: Receipt, given: ClientCall, tokens: float) -> Receipt:
        has_offset = "offset" in self._session.tools[given.call.tool].model_fields
        return fit_output(receipt, tokens, int(given.call.args.get("offset", 0)) if has_offset else None)

    def _reply(self, texts: list[str], receipts: list[Receipt]) -> Reply:
        runtime, picture = self.runtime, self.picture
        if any(receipt.diff for receipt in receipts):
            texts.append(new_surfaces(self._known_surfaces or (), runtime.scene, self.view.viewport))
        if picture and picture.windows:
            texts.append(describe_picture(picture, self._session.persistent))
        if runtime.held.names:
            texts.append(tr("Held down: {names}", names=json.dumps(runtime.held.names)))
        images = [picture.image] if picture else []
        return Reply("ok" if receipts[-1].delivered else "undelivered", texts, images, receipts)
