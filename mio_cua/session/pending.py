"""Finds what a run would leave unfinished if it ended now."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mio_cua.core.messages import tr
from mio_cua.desktop.common.unfinished import running_jobs
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.alerts import is_busy, is_error, is_question, message_lines
from mio_cua.scene.documents import shows_file, unmarked_title
from mio_cua.scene.graph import ICON, Node, Scene, Window
from mio_cua.scene.text import describe, quote
from mio_cua.scene.wording import is_caption, mentions
from mio_cua.session.activity import Activity, AppMessage, WindowActivity

Kind = Literal["work", "save", "error", "question", "dialog", "unsaved"]


@dataclass(frozen=True)
class Pending:
    kind: Kind
    description: str
    shown: str = ""  # what the message or dialog says
    error: AppMessage | None = None
    document: str = ""  # the title of a document that is unsaved
    exported: bool = False  # that document has no file of its own, and has not changed since it was exported


def find_pending(runtime: Runtime, activity: Activity, ends_desktop: bool) -> list[Pending]:
    """Return what is pending, as of each window's latest scene. With `ends_desktop`, jobs of its processes count."""
    listed = runtime.windows.allowed()
    open_now = {window.id: window for window in listed}
    found = list(_errors(runtime, activity))
    found += [Pending("work", tr("{name} is still being written.", name=quote(n))) for n in activity.unfinished_files]
    for window in activity.lost:
        found += _in_window(window, window.latest.surfaces)
    for id_, window in activity.windows.items():
        if id_ in open_now:
            found += _in_window(window, [w for w in listed if w.id in window.latest.layout])
            if ends_desktop and window.has_committed:
                showing = {other.app.lower() for other in listed}
                jobs = (job for job in running_jobs(open_now[id_].pid) if job.lower() not in showing)
                found += [Pending("work", tr("{job} is still running.", job=quote(job))) for job in jobs]
    if runtime.scene.window and runtime.scene.window.id not in activity.windows and activity.last_action:
        blocking = [w for w in runtime.scene.surfaces if w.modal and runtime.target_window.is_new(w)]
        found += [_left_open(dialog, runtime.scene) for dialog in blocking if not mentions("tip", dialog.title)]
    return found


def is_shown(text: str, scene: Scene) -> bool:
    return any(node.text == text for node in message_lines(scene))


def _errors(runtime: Runtime, activity: Activity) -> Iterator[Pending]:
    """Yield the errors that are still on screen, and those that answered a request which wasn't made again."""
    for error in {error.text: error for error in activity.errors}.values():
        window = error.seen_in.window and activity.windows.get(error.seen_in.window.id)
        still_shown = is_shown(error.text, window.latest if window else runtime.scene)
        if still_shown or (error.step.commits and not error.superseded):
            description = tr("The application reported an error: {error}.", error=quote(error.text))
            yield Pending("error", description, error.text, error)


def _in_window(window: WindowActivity, surfaces: Sequence[Window]) -> Iterator[Pending]:
    scene, document = window.latest, window.document
    shown = [message for message in window.messages if is_shown(message.text, scene)]
    # A log keeps "Saving..." above "Saved".
    since_finished = itertools.takewhile(lambda message: not _is_report(message.text), reversed(shown))
    for text in dict.fromkeys(message.text for message in since_finished if is_busy(message.text)):
        yield Pending("work", tr("The application still shows {message}.", message=quote(text)), text)
    dialogs = [w for w in surfaces if w.kind == "dialog" and (w.id not in window.first.layout or w.modal)]
    dialogs = [dialog for dialog in dialogs if not mentions("tip", dialog.title)]
    found = [_pending_dialog(dialog, window) for dialog in dialogs] or list(_drawn_dialogs(window, shown))
    yield from found
    title = unmarked_title(document.window)
    if not found and document.saving:
        document.finish_save()
    if document.saving and not found:
        yield Pending("save", tr("The save of {title} didn't finish.", title=quote(title)), document=title)
    elif document.is_unsaved:
        has_file = shows_file(replace(document.window, title=title))
        yield replace(unsaved(title), exported=document.exported and not has_file)
    yield from map(unsaved, sorted(document.unsaved_tabs))
    if (field := document.unsent_field) and (now := scene.by_id.get(field.id)) and (now.value or not now.ref):
        yield Pending("unsaved", tr("The text in {field} was not submitted.", field=describe(now)))


def _is_report(text: str) -> bool:
    return not is_busy(text) and (mentions("finished", text) or is_error(text))


def unsaved(title: str) -> Pending:
    return Pending("unsaved", tr("{title} has unsaved changes.", title=quote(title)), document=title)


def _pending_dialog(dialog: Window, window: WindowActivity) -> Pending:
    nodes = [node for node in window.latest.nodes if node.surface == dialog.id]
    left_open = _left_open(dialog, window.latest)
    offers_choice = len(_buttons(nodes)) != 1  # a notice has only its OK
    if offers_choice and (window.document.saving or mentions("save_title", dialog.title)):
        description = tr("The save didn't finish: the dialog {title} is still open.", title=quote(dialog.title))
        return Pending("save", description, left_open.shown, document=unmarked_title(window.document.window))
    lines = [node.text for node in message_lines(window.latest) if node.surface == dialog.id]
    if offers_choice and (question := next(filter(is_question, lines), None)):
        return _unanswered(question, left_open.shown)
    return left_open


def _drawn_dialogs(window: WindowActivity, shown: Sequence[AppMessage]) -> Iterator[Pending]:
    """Yield a question that is drawn inside the window. It is recognized by the Cancel button that came with it."""
    for message in shown:
        if is_question(message.text):
            new = [node for node in window.latest.nodes if node.id not in message.step.before.by_id]
            if len(buttons := _buttons(new)) > 1 and any(is_caption("cancel", node.text) for node in buttons):
                yield _unanswered(message.text, "\n".join(node.text for node in new))
                return


def _buttons(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.role == "button" and node.text and ICON not in node.states]


def _unanswered(question: str, shown: str) -> Pending:
    return Pending("question", tr("A question was left unanswered: {question}.", question=quote(question)), shown)


def _left_open(dialog: Window, scene: Scene) -> Pending:
    shown = "\n".join([dialog.title, *(node.text for node in scene.nodes if node.surface == dialog.id)])
    return Pending("dialog", tr("The dialog {title} is still open.", title=quote(dialog.title)), shown)
