"""Follows whether the document in one window has been edited and saved."""

import time

from mio_cua.desktop.common.unfinished import open_document
from mio_cua.scene.documents import hides_changes, is_browser, is_marked, shows_file, unmarked_title
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.scene.wording import is_caption
from mio_cua.session.steps import PerformedStep

_FILE_CLOCK_SLACK_S = 0.02


class SaveState:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.saving = False  # a save was asked for, and has been neither cancelled nor seen to finish
        self.saved: list[str] = []  # the titles of documents whose changes were saved
        self.unsaved_tabs: set[str] = set()  # the titles of edited documents that the window no longer shows
        self.unsent_field: Node | None = None  # of a form that was filled in and not submitted
        # A page may use the same mark for unread messages.
        self._mark_is_ours = not (is_marked(window) or is_browser(window))
        self._edited_at: float | None = None
        self._may_leave_document = False

    @property
    def is_unsaved(self) -> bool:
        if not hides_changes(self.window):
            return is_marked(self.window) and (self._mark_is_ours or self._edited_at is not None)
        if self._edited_at is None:
            return False
        written_at = open_document(self.window.pid, self.window.title)
        return not self.saving if written_at is None else written_at < self._edited_at

    def note(self, step: PerformedStep, started_at: float) -> None:
        """Record a step whose input went to this window."""
        has_modal = any(surface.kind == "dialog" and surface.modal for surface in step.before.surfaces)
        if not (has_modal or step.in_dialog):
            self.finish_save()
        if step.intent == "save":
            self.saving = step.receipt.route is not None  # simulated input has no route, and may have no effect
        elif step.intent == "cancel" and step.in_dialog:
            self.saving = False
        elif _edits(step):
            self.saving, self._edited_at = False, started_at - _FILE_CLOCK_SLACK_S
        self._may_leave_document = step.in_dialog or step.intent in ("save", "cancel")
        if step.commits or step.intent == "cancel":
            self.unsent_field = None
        elif step.typed and step.receipt.delivered and _is_form(step.after):
            self.unsent_field = step.node or step.after.focused

    def finish_save(self) -> None:
        """Count the save as done, if the document is no longer unsaved. Call it only with no dialog in the way."""
        if not self.is_unsaved:
            if self._edited_at is not None and hides_changes(self.window):
                self.saved.append(self.window.title)
            self.saving, self._edited_at = False, None

    def see(self, window: Window) -> None:
        """Update the state from the window's current title."""
        if not hides_changes(window) and self.is_unsaved and not is_marked(window):
            old = unmarked_title(self.window)
            if self.saving:
                self.saved.append(window.title)
            elif old != window.title and shows_file(self.window) and not self._may_leave_document:
                self.unsaved_tabs.add(old)
        if unmarked_title(window) in self.unsaved_tabs:
            self.unsaved_tabs.remove(unmarked_title(window))
            self._edited_at = time.time()
        self._mark_is_ours |= not (is_marked(window) or is_browser(window))
        self.window = window


def _edits(step: PerformedStep) -> bool:
    """Return whether the step changed the window's document, as opposed to a dialog or a search box."""
    if _can_undo(step.after) and _can_undo(step.before) is False:
        return True
    receiver = step.node or step.before.focused
    in_box = receiver and receiver.role in ("field", "combo") and receiver.region == "toolbar"
    return step.intent == "edit" and step.receipt.effect != "no_change" and not (step.in_dialog or in_box)


def _can_undo(scene: Scene) -> bool | None:
    buttons = (node for node in scene.nodes if node.ref and node.region == "toolbar" and is_caption("undo", node.text))
    return next(("disabled" not in node.states for node in buttons), None)


def _is_form(scene: Scene) -> bool:
    if not scene.window or shows_file(scene.window) or hides_changes(scene.window):
        return False
    buttons = (node for node in scene.nodes if node.role == "button" and node.region != "toolbar")
    return any(is_caption("submit", node.text) for node in buttons if node.actions)
