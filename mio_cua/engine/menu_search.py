"""Searches the menus that the tree holds, without opening them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mio_cua.core.textmatch import bare, matches
from mio_cua.desktop.common.tree_access import MenuItem
from mio_cua.engine.option_lists import likeness
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.text import quote

_MIN_LIKENESS = 0.6
_MAX_NEAREST = 4


class MenuPath(NamedTuple):
    names: tuple[str, ...]
    item: MenuItem

    def __str__(self) -> str:
        return quote(" > ".join(self.names))


def split_path(path: str) -> list[str]:
    """Return the names in "File > Save". Where the signs have spaces around them, a name may hold one too."""
    parts = re.split(r"\s+(?:-?>|[→›»＞])\s+", path.strip())
    return parts if len(parts) > 1 else [part.strip() for part in re.split(r"(?<=\S)(?:-?>|[→›»＞])(?=.)", parts[0])]


def all_paths(runtime: Runtime) -> list[MenuPath]:
    """Return the path of every item in the target window's menu bar."""

    def below(above: tuple[str, ...], items: Sequence[MenuItem]) -> Iterator[MenuPath]:
        for item in items:
            yield (path := MenuPath((*above, runtime.redactor(item.name)), item))
            yield from below(path.names, item.items)

    window = runtime.scene.window
    return list(below((), runtime.desktop.tree.menus(window))) if window else []


def menu_paths(runtime: Runtime, text: str, limit: int = 12) -> list[str]:
    """Return a line for each item whose name holds the text: its path, shortcut and state. Whole names come first."""
    name = split_path(text)[-1]
    found = [path for path in all_paths(runtime) if matches(path.names[-1], f"*{bare(name)}*")]
    found.sort(key=lambda path: not matches(path.names[-1], name))
    return [_line(path) for path in found[:limit]]


def _line(path: MenuPath) -> str:
    item = path.item
    marks = {item.shortcut: True, "submenu": item.items, "disabled": not item.enabled, "checked": item.checked}
    return " ".join([str(path), *(mark for mark, holds in marks.items() if mark and holds)])


def nearest_paths(paths: Sequence[MenuPath], names: Sequence[str]) -> list[MenuPath]:
    """Return the paths that a wrong one may have meant. Its last name counts most."""

    def shared(path: MenuPath) -> int:
        return sum(any(matches(name, wanted) for name in path.names[:-1]) for wanted in names[:-1])

    scored = [(likeness(path.names[-1], names[-1]), path) for path in paths]
    best = max((score for score, _ in scored), default=0)
    close = [(score, path) for score, path in scored if score >= max(_MIN_LIKENESS, best - 0.15)]
    return [path for _, path in sorted(close, key=lambda pair: -pair[0] - shared(pair[1]) / 10)[:_MAX_NEAREST]]
