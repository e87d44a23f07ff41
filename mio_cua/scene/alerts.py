"""Finds an application's own messages in a scene: errors, and work in progress. The wording is in alerts.yaml."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

import yaml

from mio_cua.scene.graph import HIDDEN, ICON, ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene
from mio_cua.scene.targets import fold

_MAX_MESSAGE_CHARS = 300
_MAX_NEW_LINES = 12  # more new lines than this are new content, such as another page
_MESSAGE_ROLES = STATIC | {"statusbar", "dialog", "progress", "display"}
_CONTENT_ROLES = TEXT_INPUTS | ROW_PARTS | {"list", "table"}
_ACCENTS = re.compile("[\u0300-\u036f]")


def new_errors(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    """Return the error messages that `after` shows and `before` did not.

    `typed` is what the run has typed. It matters without a tree, where an editor's text looks like any other.
    """
    return [text for text in _new_messages(before, after, typed) if is_error(text)]


def new_activity(before: Scene, after: Scene, typed: Iterable[str] = ()) -> list[str]:
    """Return the messages about work in progress, such as "Saving...", that `after` shows and `before` did not."""
    return [text for text in _new_messages(before, after, typed) if _pattern("busy").search(_plain(text))]


def is_error(text: str) -> bool:
    """Return whether a message is worded as a failure. A question is none."""
    sentences = re.split(r"(?<=[.!?])\s+|(?<=[。?])", _plain(text))
    statements = (_pattern("harmless").sub("~", sentence) for sentence in sentences if not sentence.endswith("?"))
    return any(_pattern("labels").match(said) or _pattern("errors").search(said) for said in statements)


def _plain(text: str) -> str:
    """Return the text folded, with no accents and no leading symbol."""
    unaccented = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))))
    return re.sub(r"^[^\w*]+", "", unaccented.replace("’", "'"))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    languages = yaml.safe_load(files("mio_cua.scene").joinpath("alerts.yaml").read_bytes())
    choices = "|".join(f"(?:{entry})" for language in languages.values() for entry in language[kind])
    return re.compile(rf"(?:{choices})(?: ?#?\d+)? ?(?:[:!(]|[-–—] |[.。]?$)" if kind == "labels" else choices)


def _new_messages(before: Scene, after: Scene, typed: Iterable[str]) -> Iterator[str]:
    entered = [*typed, *(node.value for scene in (before, after) for node in scene.nodes if node.role in TEXT_INPUTS)]
    own = [fold(text) for text in entered if text]
    old = Counter(fold(node.text) for node in _lines(before))
    known = {window.id for window in (*before.surfaces, *before.others)}
    for surface in after.surfaces:
        if surface.kind == "window" and surface.id in known - before.layout:
            continue  # what it showed before is unknown
        fresh = []
        for node in _lines(after):
            if node.surface == surface.id:
                old[fold(node.text)] -= 1
                if old[fold(node.text)] < 0:
                    fresh.append(node)
        is_content = len(fresh) > _MAX_NEW_LINES
        for node in fresh:
            ancestors = _ancestor_roles(node, after)
            if (is_content and not ancestors & {"statusbar", "dialog"}) or ancestors & _CONTENT_ROLES:
                continue
            if len(node.text) <= _MAX_MESSAGE_CHARS and not any(fold(node.text) in text for text in own):
                yield node.text


def _lines(scene: Scene) -> list[Node]:
    return [
        node for node in scene.nodes if node.role in _MESSAGE_ROLES and node.text and not node.states & {HIDDEN, ICON}
    ]


def _ancestor_roles(node: Node, scene: Scene) -> set[str]:
    roles = {node.role}
    for _ in scene.nodes:  # bounded, in case parents form a ring
        if node.parent not in scene.by_id:
            break
        node = scene.by_id[node.parent]
        roles.add(node.role)
    return roles
