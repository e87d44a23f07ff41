"""Infers a document's state from its window's title and application."""

import re

from mio_cua.scene.graph import Window
from mio_cua.scene.wording import normalize_wording, pattern

_BROWSERS = re.compile(r"chrom|firefox|navigator|edge|brave|vivaldi|opera|safari|epiphany", re.IGNORECASE)
# Editors whose titles look the same with and without unsaved changes.
_UNMARKED = re.compile(r"libreoffice|soffice|winword|excel|powerpnt|wordpad|mspaint|^(wps|et|wpp)$", re.IGNORECASE)
_LEADING_MARK = re.compile(r"^\s*[*•●]\s*")
_TRAILING_MARK = re.compile(r"\s*(?:[*•●]|\[[+*]\])(?=$|\s+[-–—(\[])")
_FILE_NAME = re.compile(r"\w\.(?!html?\b)[a-z][a-z0-9]{0,4}(?=$|[\s*\])])", re.IGNORECASE)


def is_browser(window: Window) -> bool:
    return window.capabilities.web_page or bool(_BROWSERS.search(window.app))


def hides_changes(window: Window) -> bool:
    """Return whether this is an editor that doesn't mark unsaved changes in its title."""
    return bool(_UNMARKED.search(window.app))


def shows_file(window: Window) -> bool:
    """Return whether the window's text is a file's content. In a browser it is the application itself."""
    return not is_browser(window) and bool(_FILE_NAME.search(window.title) or is_marked(window))


def is_marked(window: Window) -> bool:
    """Return whether the title marks unsaved changes, as "*notes.txt" and "notes.txt (modified)" do."""
    if _LEADING_MARK.match(window.title):
        return True
    word = rf"(?:[(\[]|— )(?:{pattern('modified').pattern})(?:[)\]]|$)"
    mark = _TRAILING_MARK.search(window.title) or re.search(word, normalize_wording(window.title))
    return bool(mark) and not is_browser(window)


def unmarked_title(window: Window) -> str:
    return _TRAILING_MARK.sub("", _LEADING_MARK.sub("", window.title))
