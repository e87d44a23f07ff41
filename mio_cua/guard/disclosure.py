"""Decides which of the person's windows a task needs. The others are known by their application's name alone."""

import contextlib
import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import contains_text, literal
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.desktop.protocols import Desktop
from mio_cua.guard.rules import normalized, words
from mio_cua.scene.graph import Scene, Window, fast_replace

_TITLE_PARTS = re.compile(r" [-—–|·] |: ")
_EXTENSION = re.compile(r"\.\w{2,4}$")
_MIN_NAME_BYTES = 4  # in bytes: "OK" names no window, and 微信 does
_CUTOFF = 0.7
_MAX_TASK_CHARS = 4000
_MAX_KIND_TOKENS = 7  # words or Chinese characters


@dataclass
class Disclosure:
    _desktop: Desktop
    _task: str = ""
    _needed: set[str] = field(default_factory=set)
    _named: dict[tuple[str, str], bool] = field(default_factory=dict)  # a cache, by application and title

    def start_task(self, text: str) -> None:
        self._task = text[:_MAX_TASK_CHARS]
        self._named.clear()

    def disclose(self, windows: Iterable[Window]) -> None:
        """Note windows that were worked in or asked for."""
        self._needed.update(window.id for window in windows)

    def withhold(self, windows: Iterable[Window]) -> None:
        self._needed.difference_update(window.id for window in windows)

    def applied_to(self, scene: Scene) -> Scene:
        """Return the scene without the titles of other windows that the task doesn't need."""
        self.disclose(scene.surfaces)
        return fast_replace(scene, others=tuple(map(self.redacted, scene.others)))

    def redacted(self, window: Window) -> Window:
        key = window.app, window.title
        if self._is_our_desktop or window.id in self._needed:
            return window
        if key not in self._named:
            self._named[key] = is_named(window, self._task)
        return window if self._named[key] else untitled(window)

    def with_near_misses(self, windows: Iterable[Window], title: str) -> list[Window]:
        """Return the windows for a refusal to list: with their titles only where those are like the one sought."""

        def is_near(window: Window) -> bool:
            parts = _TITLE_PARTS.split(normalized(window.title))
            return bool(
                difflib.get_close_matches(normalized(title), [normalized(window.title), *parts], cutoff=_CUTOFF)
            )

        return [window if is_near(window) else self.redacted(window) for window in windows]

    def is_about(self, window: Window, others: Iterable[Window]) -> bool:
        """Return whether a task in the person's own words may be about the window that was active when it started.

        It is not if the task opens something, or names another window or another kind of application.
        """
        points_at_it = words("this_window").search(normalized(self._task))
        if self._is_our_desktop or points_at_it or is_named(window, self._task):
            return True
        if _opens_something(self._task):
            return False
        kinds = set(_kinds_in(self._task))
        for kind in kinds:
            with contextlib.suppress(ActionError):  # none is installed
                if self._desktop.launcher.resolve(kind).could_show(window):
                    return True
        return not (kinds or any(is_named(other, self._task) for other in others))

    @property
    def _is_our_desktop(self) -> bool:
        """On a virtual or simulated desktop, every window is the run's own."""
        return not self._desktop.shared_as


def untitled(window: Window) -> Window:
    return fast_replace(window, title=window.app)


def is_named(window: Window, text: str) -> bool:
    """Return whether the text names the window's application, or a part of its title such as its document."""
    parts = [part.strip("*• ") for part in _TITLE_PARTS.split(window.title)]
    application = {window.app, parts.pop() if len(parts) > 1 else ""}
    documents = [re.split(r"[/\\]", part)[-1] for part in parts]
    names = {*parts, *documents, *(_EXTENSION.sub("", name) for name in documents)}
    if not _opens_something(text):
        names |= application
    return any(len(name.encode()) >= _MIN_NAME_BYTES and contains_text(text, literal(name)) for name in names)


def _opens_something(text: str) -> bool:
    return bool(words("opens").search(normalized(text)))


def _kinds_in(text: str) -> Iterator[str]:
    """Yield the kinds of application that the text names. Chinese has no spaces, so each character may start one."""
    tokens = re.findall(r"[A-Za-z.]*[A-Za-z] ?|\w", text)
    for start in range(len(tokens)):
        for end in range(start + 1, start + _MAX_KIND_TOKENS + 1):
            if kind := kind_of("".join(tokens[start:end])):
                yield kind
