"""Waits, before a run ends, for the work that it has set going."""

import time
from collections.abc import Callable

from mio_cua.core.messages import tr
from mio_cua.core.textmatch import normalize
from mio_cua.engine.runtime import Runtime
from mio_cua.perception.settling import differences
from mio_cua.scene.alerts import is_busy, is_error, is_question
from mio_cua.scene.documents import is_browser
from mio_cua.scene.graph import ICON, TEXT_INPUTS, Scene
from mio_cua.scene.wording import is_caption, mentions
from mio_cua.session.activity import Activity, WindowActivity
from mio_cua.session.pending import Pending, find_pending, is_shown
from mio_cua.session.steps import PerformedStep

WORK_S = 30.0  # for work that is known to be going on
_SIGN_S = 10.0  # for a save, and for what only looks like work: a spinner, or a text that trails off
_ANSWER_S = 3.0  # for any answer to a request that has shown none
_STILL_S = 1.0
_POLL_S = 0.1
_MAX_TRAILING_WORDS = 5


def await_in_flight(runtime: Runtime, activity: Activity, ends_desktop: bool) -> list[Pending]:
    """Wait for the work in flight, and return what is pending then. With no sign of any, this takes one look."""
    return _Wait(runtime, activity, ends_desktop).run()


class _Wait:
    def __init__(self, runtime: Runtime, activity: Activity, ends_desktop: bool) -> None:
        self._runtime, self._activity, self._ends_desktop = runtime, activity, ends_desktop
        self._pending: list[Pending] = []  # as of the last look

    def run(self) -> list[Pending]:
        activity, step = self._activity, self._activity.last_action
        if not step:
            return []
        self._look()
        window = step.before.window and activity.windows.get(step.before.window.id)
        if window and window.last_input is step and not activity.checked_since_action:
            self._await_answer(step, window)
        self._until(lambda: not self._is_working("save"), _SIGN_S)
        self._until(lambda: not self._is_working("work"), WORK_S)
        return self._pending

    def _await_answer(self, step: PerformedStep, window: WindowActivity) -> None:
        # A page may also store a field or a choice by itself, a moment later.
        requests = step.commits or (step.changes and is_browser(window.document.window))
        if not requests:
            return
        if self._ends_desktop:
            left_s = self._activity.last_action_at + _ANSWER_S - time.monotonic()
            self._until(lambda: _is_settled(step, window, self._runtime.scene) or self._moves(step), left_s)
        self._until(lambda: not _trails_off(step, window), _SIGN_S)
        has_bar = self._has_new_bar(step)
        if self._moves(step) and not self._await_stillness(WORK_S if has_bar else _SIGN_S):
            self._activity.doubts.append(tr("The application still looked busy at the end."))

    def _has_new_bar(self, step: PerformedStep) -> bool:
        return any(node.role == "progress" and node.id not in step.before.by_id for node in self._runtime.scene.nodes)

    def _moves(self, step: PerformedStep) -> bool:
        """Return whether the step has set a spinner or a progress bar going."""
        return self._has_new_bar(step) or (bool(self._runtime.observer.animated) and not self._activity.was_animated)

    def _await_stillness(self, timeout_s: float) -> bool:
        runtime = self._runtime
        last, moved_at = runtime.observation.capture, runtime.scope.now()

        def is_still() -> bool:
            nonlocal last, moved_at
            if differences(last, capture := runtime.observer.capture()):
                last, moved_at = capture, runtime.scope.now()
            return runtime.scope.now() - moved_at >= _STILL_S

        still = runtime.scope.until(is_still, timeout_s, _POLL_S)
        self._look()
        return still

    def _is_working(self, kind: str) -> bool:
        """Return whether such work is going on. A save that waits for an answer, or that failed, is not."""
        if kind == "save" and any(item.shown for item in self._pending):
            return False
        return any(item.kind == kind for item in self._pending)

    def _until(self, is_over: Callable[[], bool], timeout_s: float) -> None:
        def looks_over() -> bool:
            self._look()
            return is_over()

        if not is_over():
            self._runtime.scope.until(looks_over, timeout_s, _POLL_S)

    def _look(self) -> None:
        """Look at the target, and at each other window that had something pending or has changed its title."""
        runtime = self._runtime
        titles = {
            window.id: runtime.redactor(window.title) for window in runtime.windows.allowed() if not window.minimized
        }
        for id_, window in self._activity.windows.items():
            if id_ != runtime.target_window.id and id_ in titles:
                is_open_ended = window.document.saving or any(is_shown(m.text, window.latest) for m in window.messages)
                if is_open_ended or titles[id_] != window.document.window.title:
                    self._activity.see(runtime.observer.reader.observe(id_).scene)
        self._activity.see(runtime.observer.refresh())
        self._pending = find_pending(runtime, self._activity, self._ends_desktop)


def _trails_off(step: PerformedStep, window: WindowActivity) -> bool:
    """Return whether the step brought up a short text that ends in dots, in whatever words, and it is still there."""
    return any(
        normalize(node.text).endswith("...") and len(node.text.split()) <= _MAX_TRAILING_WORDS
        for node in window.latest.nodes
        if (node.id == step.receipt.node_id and step.node and node.text != step.node.text)
        or any(message.step is step and message.text == node.text for message in window.messages)
    )


def _is_settled(step: PerformedStep, window: WindowActivity, now: Scene) -> bool:
    """Return whether the request has its answer. A page may show a submitted entry before it has stored it."""
    submits = step.node and is_caption("submit", step.node.text) and is_browser(window.document.window)
    if not submits or [s.title for s in step.before.surfaces] != [s.title for s in now.surfaces]:
        return _has_answered(step, now)
    answers = (message.text for message in window.messages if message.step is step)
    return any(mentions("finished", text) or is_busy(text) or is_error(text) or is_question(text) for text in answers)


def _has_answered(step: PerformedStep, now: Scene) -> bool:
    """Return whether anything is new but the state of controls: a cleared field or a disabled button is no answer."""

    def said(scene: Scene) -> set[tuple[str, str]]:
        nodes = (n for n in scene.nodes if n.role not in TEXT_INPUTS | {"combo", "tab"} and ICON not in n.states)
        texts = {(node.text, node.value or "") for node in nodes if node.id != step.receipt.node_id}
        return texts | {(surface.id, surface.title) for surface in scene.surfaces if surface.kind != "tooltip"}

    in_text = step.intent == "commit" and not step.node and now.focused and now.focused.role in ("textarea", "terminal")
    return bool(in_text or said(now) - said(step.before)) or not step.before.layout <= now.layout
