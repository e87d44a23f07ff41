"""What a run has done so far, and how the applications answered."""

import time
from collections import deque
from dataclasses import dataclass, field, replace

from mio_cua.core.messages import tr
from mio_cua.core.textmatch import contains_text
from mio_cua.guard.commands import is_terminal
from mio_cua.scene.alerts import is_error, new_errors, new_messages
from mio_cua.scene.diff import diff
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import sightings
from mio_cua.scene.text import describe_window, quote
from mio_cua.session.save_state import SaveState
from mio_cua.session.steps import PerformedStep
from mio_cua.session.written_files import WrittenFiles
from mio_cua.tools.keyboard import Key

# A server runs indefinitely, so the history is bounded.
_MAX_KEPT = 200
_MAX_FILES = 1000
_MAX_WINDOWS = _MAX_MESSAGES = 50


@dataclass
class AppMessage:
    """Text that an application showed in answer to a step."""

    text: str
    step: PerformedStep
    seen_in: Scene
    seen_at: float
    superseded: bool = False  # the run has since tried again, or gone on to other work


@dataclass
class WindowActivity:
    """One window that the run has sent input to."""

    first: Scene
    latest: Scene
    document: SaveState
    last_input: PerformedStep
    messages: deque[AppMessage] = field(default_factory=lambda: deque(maxlen=_MAX_MESSAGES))
    has_committed: bool = False


class Activity:
    def __init__(self) -> None:
        self.files: WrittenFiles | None = None  # the session sets it
        self.windows: dict[str, WindowActivity] = {}
        self.typed: deque[str] = deque(maxlen=_MAX_KEPT)
        self.doubts: list[str] = []
        self.files_written: list[str] = []  # by the tools and by the applications
        self.settings_written: list[str] = []
        self.errors: deque[AppMessage] = deque(maxlen=_MAX_KEPT)
        self.last_action: PerformedStep | None = None  # the last step that was not a read
        self.last_action_at = 0.0  # on the monotonic clock
        self.was_animated = False  # whether something was animated before it
        self.has_changed = False
        self.lost: list[WindowActivity] = []  # windows that were gone when the run was resumed
        self.checked_since_action = False
        self._other_changes: deque[str] = deque(maxlen=_MAX_KEPT)
        self._scene = Scene()

    def note(self, step: PerformedStep, started_at: float, was_animated: bool = False, judged: bool = False) -> None:
        """Record a step. If it was `judged` against a routine, the errors that it shows are expected."""
        self.doubts += [_at_step(step, doubt) for doubt in step.receipt.doubts]
        self.see(step.before)
        if step.intent == "read":
            self.checked_since_action |= self._shows_effect(step)
        else:
            self._note_action(step, started_at)
            self.last_action, self.last_action_at = step, time.monotonic()
            self.was_animated, self.checked_since_action = was_animated, False
        self.see(step.after, errors_count=not judged)
        data = step.receipt.data
        if data.has_error and not judged and not any(error.step is step for error in self.errors):  # it has gone again
            self.errors += [AppMessage(text, step, step.after, time.time()) for text in data.messages if is_error(text)]

    def complete_receipt(self, step: PerformedStep, started_at: float) -> None:
        """Add to a noted step's receipt what applications have written since the last one, and the document's state."""
        receipt, data = step.receipt, step.receipt.data
        self.files_written = list(dict.fromkeys([*self.files_written, *data.paths]))[-_MAX_FILES:]
        if self.files:
            self.files.note(step, started_at)
        data.app_paths, data.settings_written = self.collect_writes(step.after)
        data.paths = list(dict.fromkeys([*data.paths, *data.app_paths]))
        if window := step.after.window and self.windows.get(step.after.window.id):
            data.saved = window.document.news(step)
        if receipt.effect == "no_change" and step.commits and (data.app_paths or data.saved):
            receipt.effect = "changed"

    def collect_writes(self, scene: Scene) -> tuple[list[str], list[str]]:
        """Record the files that applications have finished writing. Return the documents and the settings files."""
        writes = self.files.collect(scene) if self.files else []
        for write in writes:
            if (window := self.windows.get(write.window)) and not write.is_setting:
                window.document.note_written(write.path)
        documents = [write.shown_as for write in writes if not write.is_setting]
        settings = [write.shown_as for write in writes if write.is_setting]
        self.files_written = list(dict.fromkeys([*self.files_written, *documents]))
        self.settings_written = list(dict.fromkeys([*self.settings_written, *settings]))
        self._other_changes += (tr("{path} was written", path=quote(path)) for path in documents)
        return documents, settings

    @property
    def unfinished_files(self) -> list[str]:
        """The names of the files that an application was still writing at the last look."""
        return [path.name for path in self.files.unfinished] if self.files else []

    def _shows_effect(self, check: PerformedStep) -> bool:
        """Return whether this is a check that passed, and that would not have before the last action."""
        if not (self.last_action and (wanted := check.condition)):
            return False
        return bool(wanted.path) or bool(sightings(self.last_action.before, wanted.text or "")) == wanted.absent

    def _note_action(self, step: PerformedStep, started_at: float) -> None:
        self.has_changed |= step.changes
        self.typed += step.typed
        presses_default = isinstance(step.tool, Key) and step.in_dialog
        if step.changes and step.intent != "acknowledge" and not presses_default:
            for error in self.errors:
                error.superseded = True
        if step.intent == "write" and step.receipt.delivered:
            self._other_changes.append(step.receipt.action)
        elif step.intent == "open":
            known = {window.id for window in (*step.before.surfaces, *step.before.others)}
            if (opened := step.after.window) and opened.id not in known:
                self._other_changes.append(f"{describe_window(opened)} opened")
        elif window := step.before.window:
            fresh = WindowActivity(step.before, step.before, SaveState(window), step)
            activity = self.windows.setdefault(window.id, fresh)
            if len(self.windows) > _MAX_WINDOWS:
                del self.windows[next(iter(self.windows))]
            activity.last_input = step
            activity.has_committed |= step.commits
            activity.document.note(step, started_at)

    def see(self, scene: Scene, errors_count: bool = True) -> None:
        """Record a scene. What is new in it counts as the response to the last input to its window."""
        previous, self._scene = self._scene, scene
        if not scene.window or scene is previous:
            return
        was_saved = False
        if activity := self.windows.get(scene.window.id):
            step, previous, activity.latest = activity.last_input, activity.latest, scene
            saves = len(activity.document.saved)
            activity.document.see(scene.window)
            was_saved = len(activity.document.saved) > saves
        elif self.last_action:
            step = self.last_action
        else:
            return
        has_dialog = any(surface.kind == "dialog" and surface.id not in previous.layout for surface in scene.surfaces)
        is_answer = has_dialog or (activity and step.changes and not is_terminal(scene.window.app))
        texts = new_messages(previous, scene, self.typed) if is_answer else []
        errors = new_errors(previous, scene, self.typed) if texts and errors_count else []
        for text in texts:
            message = AppMessage(text, step, scene, time.time())
            if activity:
                activity.messages.append(message)
            if text in errors:
                self.errors.append(message)
        if activity and was_saved:  # a status bar may go on saying "Saving..."
            activity.messages.clear()

    def was_typed(self, text: str) -> bool:
        return any(contains_text(typed, text) for typed in self.typed)

    def saved_documents(self) -> list[str]:
        titles = (title for window in self.windows.values() for title in window.document.saved)
        return [tr("{title} was saved", title=quote(title)) for title in dict.fromkeys(titles)]

    def changes(self) -> list[str]:
        """Return the files written, the windows opened, the documents saved, and each window's net change."""
        on_screen = [line for w in self.windows.values() for line in diff(_content(w.first), _content(w.latest))]
        return list(dict.fromkeys([*self._other_changes, *self.saved_documents(), *on_screen]))

    def error_doubts(self, errors: list[AppMessage]) -> list[str]:
        return [_at_step(e.step, tr("the application showed {error}", error=quote(e.text))) for e in errors]


def _content(scene: Scene) -> Scene:
    """Return the scene without its toolbars and, where there is a tree, without the guesses from pixels."""
    has_tree = any(node.ref for node in scene.nodes)
    nodes = (node for node in scene.nodes if node.region != "toolbar" and (node.ref or not has_tree))
    return replace(scene, nodes=tuple(nodes))


def _at_step(step: PerformedStep, text: str) -> str:
    return tr("Step {number}, {action}: {why}", number=step.number, action=step.receipt.action, why=text)
