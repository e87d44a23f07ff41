"""Follows whether the document in one window has been edited and saved."""

import time
from pathlib import Path

from mio_cua.desktop.common.unfinished import open_document
from mio_cua.scene.alerts import is_message_box, is_settings_dialog
from mio_cua.scene.documents import hides_changes, is_browser, is_marked, shows_file, unmarked_title
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.scene.wording import is_caption, mentions
from mio_cua.session.steps import PerformedStep
from mio_cua.session.written_files import FILE_CLOCK_SLACK_S, asks_to_write, is_document_of
from mio_cua.tools.keyboard import Key


class SaveState:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.saving = False  # a save was asked for, and has been neither cancelled nor seen to finish
        self.saved: list[str] = []  # the titles of documents whose changes were saved
        self.unsaved_tabs: set[str] = set()  # the titles of edited documents that the window no longer shows
        self.unsent_field: Node | None = None  # of a form that was filled in and not submitted
        self.exported = False  # a file was written from it, and nothing has been changed since
        self._was_unsaved = False  # before the last step that could change it
        self._reported: bool | None = True  # what receipts have said of whether it is saved
        # A page may use the same mark for unread messages.
        self._mark_is_ours = not (is_marked(window) or is_browser(window))
        self._edited_at: float | None = None
        self._may_leave_document = False

    @property
    def is_unsaved(self) -> bool:
        if self.exported and not self._was_unsaved:
            return False  # some editors mark the document because they store an export's settings in it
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
        if step.changes and not (self.exported and step.intent == "acknowledge"):
            self._was_unsaved = hides_changes(self.window) or self.is_unsaved
            self.exported = False
        if step.intent == "save" and not step.in_dialog:
            self.saving = step.receipt.route is not None  # simulated input has no route, and may have no effect
        elif step.intent == "cancel" and step.in_dialog:
            self.saving = False
        elif _edits(step) or (hides_changes(self.window) and not self.saving and _applies_dialog(step)):
            self.saving, self._edited_at = False, started_at - FILE_CLOCK_SLACK_S
        self._may_leave_document = step.in_dialog or step.intent in ("save", "cancel")
        if step.commits or step.intent == "cancel":
            self.unsent_field = None
        elif step.typed and step.receipt.delivered and _is_form(step.after):
            self.unsent_field = step.node or step.after.focused

    def note_written(self, path: Path) -> None:
        """Record that the application wrote a file: the document itself, or an export or a copy of it."""
        self.saving = False
        if not is_document_of(self.window, path):
            self.exported = True
        elif not is_marked(self.window):
            self.saved.append(self.window.title)
            self._edited_at, self._reported = None, None

    def news(self, step: PerformedStep) -> bool | None:
        """Return whether the document is saved, if that has changed since the last call or the step was a save."""
        is_save = step.intent == "save"
        if self._reported is False and not (step.commits or step.intent == "cancel") and hides_changes(self.window):
            return None  # asking the process is slow on some systems
        has_dialog = any(surface.kind == "dialog" for surface in step.after.surfaces)
        if self.is_unsaved:
            is_news = self._reported is not False or (is_save and not has_dialog)
            self._reported = False
            return False if is_news else None
        # The mark also goes when another document is shown, and a save without a file proves nothing.
        was_marked = step.before.window and is_marked(step.before.window)
        is_saved = self._reported is None or (self._reported is False and was_marked and self._is_same_document(step))
        if is_saved or not (self.saving and hides_changes(self.window)):
            self._reported = True
        return True if is_saved else None

    def _is_same_document(self, step: PerformedStep) -> bool:
        return bool(step.before.window and unmarked_title(step.before.window) == self.window.title)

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
    if not (step.in_dialog or in_box) and step.intent == "commit" and _is_editing_command(step):
        return True
    return step.intent == "edit" and step.receipt.effect != "no_change" and not (step.in_dialog or in_box)


def _is_editing_command(step: PerformedStep) -> bool:
    """Return whether a click, a menu item or a shortcut may have changed a document whose title doesn't tell."""
    before, after = step.before, step.after
    if not (before.window and hides_changes(before.window)) or after.layout - before.layout or asks_to_write(step):
        return False
    if _changes_content(before, after):
        return True
    if isinstance(step.tool, Key) and step.tool.keys.lower() in ("enter", "return"):  # in a sheet it only moves on
        return bool(before.focused and before.focused.role == "textarea")
    is_command = not step.node or step.node.role == "menuitem" or step.node.region == "toolbar"
    is_click_at_point = bool(step.tool.point_arguments()) and not step.node
    return is_command and not is_click_at_point and step.receipt.effect != "no_change" and bool(_can_undo(after))


def _changes_content(before: Scene, after: Scene) -> bool:
    """Return whether a cell or a text of the document has another value."""
    main = after.window and after.window.id
    nodes = (node for node in after.nodes if node.ref and node.role in ("cell", "textarea") and node.surface == main)
    pairs = ((before.by_id[node.id], node) for node in nodes if node.id in before.by_id)
    return any(old.text == new.text and (old.value or "") != (new.value or "") for old, new in pairs)


def _applies_dialog(step: PerformedStep) -> bool:
    """Return whether the step confirmed a dialog that edits the document, such as one that formats or sorts."""
    before, after = step.before, step.after
    if not (step.commits and before.window and after.window and before.window.title == after.window.title):
        return False
    closed = [surface for surface in before.surfaces if surface.kind == "dialog" and surface.id not in after.layout]
    forms = [dialog for dialog in closed if not (is_message_box(dialog, before) or is_settings_dialog(dialog))]
    titles = [dialog.title for dialog in forms if dialog.title]  # a notice may have none
    edits = any(not (mentions("save_title", title) or mentions("tip", title)) for title in titles)
    return edits and after.layout <= before.layout and bool(_can_undo(after))


def _can_undo(scene: Scene) -> bool | None:
    buttons = (node for node in scene.nodes if node.ref and node.region == "toolbar" and is_caption("undo", node.text))
    return next(("disabled" not in node.states for node in buttons), None)


def _is_form(scene: Scene) -> bool:
    if not scene.window or shows_file(scene.window) or hides_changes(scene.window):
        return False
    buttons = (node for node in scene.nodes if node.role == "button" and node.region != "toolbar")
    return any(is_caption("submit", node.text) for node in buttons if node.actions)
