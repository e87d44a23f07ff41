"""Recognises password managers, authentication prompts and private browser windows."""

import re
import time
from collections.abc import Sequence

from mio_cua.config.settings import Settings
from mio_cua.core.messages import tr
from mio_cua.desktop.common.launching import Launch
from mio_cua.desktop.protocols import Desktop
from mio_cua.guard.commands import is_browser
from mio_cua.guard.limits import is_listed, names_of
from mio_cua.guard.rules import is_among, normalized, page_title, words
from mio_cua.perception.badges import BadgeReader
from mio_cua.scene.graph import Window

_WINDOW_COUNT = re.compile(r"^\W+| ?\(.*")  # as in "Incognito (2)"
_FIRST_PAINT_S = 5.0  # until then, a new window may still show the pixels of what lay there before


class Privacy:
    def __init__(self, desktop: Desktop) -> None:
        self._badges = BadgeReader(desktop, _is_badge)
        self._painted_by = {(window.id, window.pid): 0.0 for window in desktop.windows()}
        self._private: dict[str, str] = {}  # the reason, by window; their dialogs and menus share it
        self._programs: dict[tuple[str, int], tuple[str, str]] = {}
        self._incognito: set[tuple[str, int]] = set()
        self._ordinary: dict[tuple[str, int], tuple[int, ...]] = {}  # at this size: full screen hides the toolbar

    def objection(self, window: Window, settings: Settings) -> str | None:
        """Return why the window is private, unless the person has allowed its application."""
        key = window.id, window.pid
        names = self._programs[key] = self._programs.get(key) or names_of(window)
        if is_listed(names, settings.allow_private):
            return None
        why = self._private.get(window.owner or "") or _by_name(names) or _by_title(window)
        if not why and self._has_badge(window, settings):
            why = _in_private_window()
        self._private[window.id] = why or ""
        return _with_remedy(why, window.app or names[1])

    def is_undecided(self, window: Window, settings: Settings) -> bool:
        """Return whether the window may be an incognito one whose toolbar couldn't be seen yet."""
        unknown = _may_have_badge(window) and (window.id, window.pid) not in self._ordinary
        return unknown and not is_listed(names_of(window), settings.allow_private)

    def _has_badge(self, window: Window, settings: Settings) -> bool:
        key, size = (window.id, window.pid), window.box[2:]
        if not _may_have_badge(window) or key in self._incognito or self._ordinary.get(key) == size:
            return key in self._incognito
        is_painted = time.monotonic() >= self._painted_by.setdefault(key, time.monotonic() + _FIRST_PAINT_S)
        if shown := self._badges.shows_badge(window, settings):
            self._incognito.add(key)
        elif shown is not None:
            self._ordinary[key] = size if is_painted else ()
        return key in self._incognito


def launch_objection(launch: Launch, settings: Settings) -> str | None:
    """Return why the window that this would open is private, if the command already shows that."""
    names = sorted(launch.names)
    if is_listed(names, settings.allow_private):
        return None
    privately = is_among("browsers", *names) and is_among("private_options", *launch.argv)
    return _with_remedy(_in_private_window() if privately else _by_name(names), min(names, key=len))


def _with_remedy(why: str | None, app: str) -> str | None:
    if not why:
        return None
    return tr("{why}; a person can allow it by adding {app} to the setting allow_private", why=why, app=app.lower())


def _in_private_window() -> str:
    return tr("it is a private browser window")


def _is_badge(text: str) -> bool:
    return bool(words("private_badge").fullmatch(_WINDOW_COUNT.sub("", normalized(text))))


def _may_have_badge(window: Window) -> bool:
    return window.kind == "window" and window.capabilities.on_screen and is_among("browsers_with_a_badge", window.app)


def _by_name(names: Sequence[str]) -> str | None:
    if is_among("password_managers", *names):
        return tr("it is a password manager")
    return tr("it is the system's request for a password") if is_among("prompts", *names) else None


def _by_title(window: Window) -> str | None:
    if not is_browser(window):
        # An application's own login dialog has an owner, and is part of working with it.
        asks = not window.owner and words("prompt_title").fullmatch(normalized(window.title))
        return tr("it is the system's request for a password") if asks else None
    page = page_title(window.title)
    if is_among("vault_title", page) or words("passwords_title").fullmatch(page):
        return tr("it is a password manager")
    return _in_private_window() if window.capabilities.on_screen and _is_private_title(window.title) else None


def _is_private_title(title: str) -> bool:
    """Look for the mark at the title's end, where Firefox puts it. A page about private browsing has it earlier."""
    last_part = re.split(" [-—–] ", normalized(title))[-1]
    return is_among("private_title", title) or bool(words("private_title").search(last_part))
