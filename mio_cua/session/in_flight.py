"""Waits, before a run ends, for the work that it has started."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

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
_SIGN_S = 10.0  # for a save, and for what only looks like work: a spinner, or a text that ends in dots
_ANSWER_S = 3.0  # for any answer to a request that has shown none
_STILL_S = 1.0
_POLL_S = 0.1
_MAX_ELLIPSIS_WORDS = 5


@dataclass
class InFlightWait:
    _runtime: Runtime
    _activity: Activity
    _ends_desktop: bool
    _pending: list[Pending] = field(default_factory=list)  # as of the last observation

    def run(self) -> list[Pending]:
        """Wait for the work in flight, and return what is pending then. With no sign of any, observe only once."""
        activity = self._activity
        if not (step := activity.last_action):
            return []
        self._observe()
        window = step.before.window and activity.windows.get(step.before.window.id)
        if window and window.last_input is step and not activity.checked_since_action:
            self._await_answer(step, window)
        self._until(lambda: not self._is_working("save"), _SIGN_S)
        self._until(lambda: not self._is_working("work"), WORK_S)
        return self._pending

    def _await_answer(self, step: PerformedStep, window: WindowActivity) -> None:
        # A page may also store a field or a choice by itself, a moment later.
        if not (step.commits or (step.changes and is_browser(window.document.window))):
            return
        if self._ends_desktop:
            left_s = self._activity.last_action_at + _ANSWER_S - time.monotonic()
            self._until(lambda: _is_settled(step, window, self._runtime.scene) or self._is_animating(step), left_s)
        self._until(lambda: not _shows_ellipsis(step, window), _SIGN_S)
        has_bar = self._has_new_bar(step)
        if self._is_animating(step) and not self._await_stillness(WORK_S if has_bar else _SIGN_S):
            self._activity.doubts.append(tr("The application still looked busy at the end."))

    def _has_new_bar(self, step: PerformedStep) -> bool:
        return any(node.role == "progress" and node.id not in step.before.by_id for node in self._runtime.scene.nodes)

    def _is_animating(self, step: PerformedStep) -> bool:
        """Return whether the step has started a spinner or a progress bar."""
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
        self._observe()
        return still

    def _is_working(self, kind: str) -> bool:
        """Return whether such work is going on. A save that waits for an answer, or that failed, is not."""
        if kind == "save" and any(item.shown for item in self._pending):
            return False
        return any(item.kind == kind for item in self._pending)

    def _until(self, is_over: Callable[[], bool], timeout_s: float) -> None:
        def observe_and_check() -> bool:
            self._observe()
            return is_over()

        if not is_over():
            self._runtime.scope.until(observe_and_check, timeout_s, _POLL_S)

    def _observe(self) -> None:
        """Observe the target, and each other window that had something pending or has changed its title."""
        runtime = self._runtime
        titles = {w.id: runtime.redactor(w.title) for w in runtime.windows.allowed() if not w.minimized}
        for id_, window in self._activity.windows.items():
            if id_ != runtime.target_window.id and id_ in titles:
                is_open_ended = window.document.saving or any(is_shown(m.text, window.latest) for m in window.messages)
                if is_open_ended or titles[id_] != window.document.window.title:
                    self._activity.see(runtime.observer.reader.observe(id_).scene)
        self._activity.see(runtime.observer.refresh())
        self._activity.collect_writes(runtime.scene)
        self._pending = find_pending(runtime, self._activity, self._ends_desktop)


def _shows_ellipsis(step: PerformedStep, window: WindowActivity) -> bool:
    """Return whether the step brought up a short text that ends in dots, in any language, and it is still there."""
    nodes, messages = window.latest.nodes, {message.text for message in window.messages if message.step is step}
    texts = [node.text for node in nodes if node.text in messages]
    texts += [n.text for n in nodes if n.id == step.receipt.node_id and step.node and n.text != step.node.text]
    return any(normalize(text).endswith("...") and len(text.split()) <= _MAX_ELLIPSIS_WORDS for text in texts)


def _is_settled(step: PerformedStep, window: WindowActivity, now: Scene) -> bool:
    """Return whether the request has its answer. A page may show a submitted entry before it has stored it."""
    submits = step.node and is_caption("submit", step.node.text) and is_browser(window.document.window)
    if not submits or [s.title for s in step.before.surfaces] != [s.title for s in now.surfaces]:
        return _shows_response(step, now)
    answers = (message.text for message in window.messages if message.step is step)
    return any(mentions("finished", text) or is_busy(text) or is_error(text) or is_question(text) for text in answers)


def _shows_response(step: PerformedStep, now: Scene) -> bool:
    """Return whether anything is new but the state of controls: a cleared field or a disabled button is no answer."""

    def contents(scene: Scene) -> set[tuple[str, str]]:
        nodes = (n for n in scene.nodes if n.role not in TEXT_INPUTS | {"combo", "tab"} and ICON not in n.states)
        texts = {(node.text, node.value or "") for node in nodes if node.id != step.receipt.node_id}
        return texts | {(surface.id, surface.title) for surface in scene.surfaces if surface.kind != "tooltip"}

    in_text = step.intent == "commit" and not step.node and now.focused and now.focused.role in ("textarea", "terminal")
    return bool(in_text or contents(now) - contents(step.before)) or not step.before.layout <= now.layout
