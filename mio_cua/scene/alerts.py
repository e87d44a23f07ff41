"""Finds an application's own messages in a scene: errors, questions and work in progress."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mio_cua.core.textmatch import normalize
from mio_cua.scene.documents import shows_file
from mio_cua.scene.graph import HIDDEN, ICON, ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene, Window
from mio_cua.scene.summary import in_status_bar
from mio_cua.scene.surfaces import uncovered
from mio_cua.scene.wording import mentions, normalize_wording, pattern

_MAX_MESSAGE_CHARS = 300
_MAX_NEW_LINES = 12  # more new lines than this are new content, such as another page
_MESSAGE_ROLES = STATIC | {"statusbar", "dialog", "progress", "display"}
_CONTENT_ROLES = TEXT_INPUTS | ROW_PARTS | {"list", "table"}
_FORM_ROLES = _CONTENT_ROLES | {"combo", "tab", "slider", "radio"}
_MAX_BOX_LINES = 6
_MAX_NOTICE_LINES = 3
_SENTENCE = re.compile(r"\S+ \S+ .*[.!?]$|[。！？]$")
_SETTINGS_TITLE = re.compile(
    r"preferen|settings|^options|einstellungen|^optionen|parametres|impostazioni|^opzioni|^opciones|^opcoes"
    r"|настройки|параметры|首选项|设置|^选项|設定|^オプション|설정"
)
_AFTER_LABEL = r"(?: ?#?\d+)? ?(?:[:!(]|[-–—] |[.。]?$)"


def new_errors(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    """Return the error messages that `after` shows and `before` did not.

    `typed` is what the run has typed. It matters without a tree, where an editor's text looks like any other.
    """
    errors = [text for text in new_messages(before, after, typed) if is_error(text)]
    return [text for text in errors if text not in _confirmations(before, after)]


def new_notices(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    """Return what the application has said in a new message box, an info bar or a toast. Labels and hints are none."""
    texts = new_messages(before, after, typed)
    lines = [node for node in message_lines(after) if node.text in texts] if texts else []
    gone = [surface.box for surface in before.surfaces if surface.id not in after.layout]
    notices: list[Node] = []
    for surface in after.surfaces:
        own = [node for node in lines if node.surface == surface.id]
        if surface.kind == "dialog" and surface.id not in before.layout:
            notices += own if len(own) <= _MAX_BOX_LINES and is_message_box(surface, after) else []
        elif surface.kind != "tooltip" and surface.id in before.layout:
            shown = [node for node in own if uncovered(node.box, gone) and not in_status_bar(node, after)]
            said = [node for node in shown if len(shown) <= _MAX_NOTICE_LINES and _SENTENCE.search(node.text)]
            notices += [node for node in own if node in said or (surface.kind == "window" and _reports(node))]
    return list(dict.fromkeys(node.text for node in notices))


def _reports(node: Node) -> bool:
    return node.role != "display" and mentions("finished", node.text)


def is_message_box(dialog: Window, scene: Scene) -> bool:
    is_form = any(node.role in _FORM_ROLES for node in scene.nodes if node.surface == dialog.id)
    return not (is_form or mentions("tip", dialog.title))


def is_settings_dialog(surface: Window) -> bool:
    return surface.kind == "dialog" and bool(_SETTINGS_TITLE.search(normalize_wording(surface.title)))


def _confirmations(before: Scene, after: Scene) -> set[str]:
    """Return the texts of new dialogs that ask first. "It already exists. Replace it?" reports no failure."""
    texts: set[str] = set()
    for dialog in after.surfaces:
        if dialog.kind == "dialog" and dialog.id not in before.layout:
            lines = {node.text for node in message_lines(after) if node.surface == dialog.id}
            if mentions("confirm_title", dialog.title) or any(map(is_question, lines)):
                texts |= lines
    return texts


def new_activity(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    return [text for text in new_messages(before, after, typed) if is_busy(text)]


def is_error(text: str) -> bool:
    """Return whether a message is worded as a failure. A question is none."""
    sentences = re.split(r"(?<=[.!?])\s+|(?<=[。?])", normalize_wording(text))
    statements = (pattern("harmless").sub("~", sentence) for sentence in sentences if not sentence.endswith("?"))
    label = f"(?:{pattern('labels').pattern}){_AFTER_LABEL}"
    return any(re.match(label, text) or pattern("errors").search(text) for text in statements)


def is_busy(text: str) -> bool:
    return mentions("busy", text)


def is_question(text: str) -> bool:
    return bool(re.search(r"\?(\s|$)|(?<=[^\x00-\x7f])\?", normalize(text))) and not mentions("tip", text)


def new_messages(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    """Return the short texts that are new in `after`, less content: a document, a list, a new page, typed text."""
    fresh = [node for surface in after.surfaces for node in _new_messages_in(surface, before, after)]
    if not fresh:
        return []
    entered = [*typed, *(node.value for scene in (before, after) for node in scene.nodes if node.role in TEXT_INPUTS)]
    own = [normalize(text) for text in entered if text]
    messages = [node.text for node in fresh if not any(normalize(node.text) in text for text in own)]
    return list(dict.fromkeys(messages))


def message_lines(scene: Scene) -> list[Node]:
    return [
        n for n in scene.nodes if n.role in _MESSAGE_ROLES and n.text and not (n.states & {HIDDEN, ICON} or n.value)
    ]


def _new_messages_in(surface: Window, before: Scene, after: Scene) -> Iterator[Node]:
    if surface.kind == "window" and surface.id in {other.id for other in before.others}:
        return  # what it showed before is unknown
    old = Counter(node.text for node in message_lines(before) if node.surface == surface.id)
    fresh = []
    for node in message_lines(after):
        if node.surface == surface.id:
            old[node.text] -= 1
            if old[node.text] < 0:
                fresh.append(node)
    shows_content = surface.kind == "window" and shows_file(surface)
    for node in fresh:
        roles = {other.role for other in (node, *after.ancestors(node))}
        # Without a tree, a file's text can't be told from a message beside it.
        is_content = len(fresh) > _MAX_NEW_LINES or (shows_content and (not node.in_tree or "document" in roles))
        is_excluded = roles & _CONTENT_ROLES or (is_content and not roles & {"statusbar", "dialog"})
        if not is_excluded and len(node.text) <= _MAX_MESSAGE_CHARS:
            yield node
