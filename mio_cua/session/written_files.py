"""Finds the files that applications have written at the run's request.

No portable call says which process wrote a file. So a file counts only if a step asked to save or export, the
application showed or was given its name, and it was modified soon after. Other steps cause no disk access.
"""

import contextlib
import itertools
import math
import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mio_cua.core.errors import ActionError
from mio_cua.core.folders import real
from mio_cua.desktop.common.unfinished import document_folders, files_being_written, settings_files
from mio_cua.desktop.options import DesktopOptions, known_folders
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.alerts import is_busy, is_settings_dialog, message_lines
from mio_cua.scene.documents import is_marked
from mio_cua.scene.graph import ROW_PARTS, Scene, Window
from mio_cua.scene.wording import is_caption, mentions
from mio_cua.session.steps import PerformedStep

FILE_CLOCK_SLACK_S = 0.02  # file times come from a coarser clock
_GRACE_S = 10.0  # for a write to begin, after the application's last sign of work
_QUIET_S = 1.0  # a file that is held open is complete when it has been left alone for this long
_MAX_REQUESTS = 8
_MAX_FOLDERS = 40
_MAX_ENTRIES = 5000  # of one folder
_MAX_TEXT_CHARS = 1000
_NOT_DOCUMENTS = re.compile(r"^[.~#]|[~#]$|\.(te?mp|bak|lock|lck|sw[op]|part|crdownload|autosave)$|-(wal|shm|journal)$")
_FILE_NAME = re.compile(r"\w\.[a-z][a-z0-9]{0,4}\b", re.IGNORECASE)
_PATH = re.compile(r"""(?:^|(?<=[\s(\["'“‘]))(?:~(?=[/)])|/|[A-Za-z]:[\\/])[^\n)\]"'”’]*""")


class Write(NamedTuple):
    path: Path
    shown_as: str  # redacted. Settings are in guarded folders, so only their names are given
    window: str  # the id of the window that was asked
    is_setting: bool = False


@dataclass
class _Request:
    window: Window
    since: float
    is_setting: bool
    unrelated: frozenset[str]  # dialogs that were open beside the window, such as one for finding text
    until: float = math.inf  # it is open-ended while the application shows a dialog or is busy
    texts: set[str] = field(default_factory=set)  # which may name the file
    folders: dict[Path, None] = field(default_factory=dict)
    reported: set[Path] = field(default_factory=set)

    def names(self, path: Path) -> bool:
        """Return whether a text has the file's name, or that name without the extension that applications add."""
        if _NOT_DOCUMENTS.search(path.name) or not any(path.stem in text for text in self.texts):
            return False
        whole = rf"(?<![\w.-]){re.escape(path.stem)}(?:{re.escape(path.suffix)})?(?![\w-]|\.\w)"
        return any(re.search(whole, text) for text in self.texts)


class WrittenFiles:
    def __init__(self, runtime: Runtime, options: DesktopOptions) -> None:
        self._runtime = runtime
        self._options = options
        self._requests: list[_Request] = []
        self._folders: dict[Path, None] = {}  # those that the run has named or entered, the latest last
        self._steps: list[PerformedStep] = []  # the latest ones, in which such folders are yet to be sought
        self.unfinished: list[Path] = []  # still being written, as of the last collect()

    def note(self, step: PerformedStep, started_at: float) -> None:
        """Record a step, which may ask for a write or go on with one."""
        if step.intent == "read" or not step.receipt.route or not (window := step.before.window):
            return  # simulated input has no route
        if step.in_dialog:
            self._steps = [*self._steps[-_MAX_FOLDERS:], step]
        is_save, is_setting = asks_to_write(step), _confirms_settings(step)
        if step.intent == "cancel" and step.in_dialog:
            for request in self._requests:
                request.until = min(request.until, started_at)
        elif is_save or is_setting:
            beside = (s.id for s in step.before.surfaces if not (s.modal or (step.in_dialog and s.active)))
            since = started_at - FILE_CLOCK_SLACK_S
            self._requests.append(_Request(window, since, is_setting and not is_save, frozenset(beside)))
            del self._requests[:-_MAX_REQUESTS]
        if is_save and self._requests:
            self._learn(self._requests[-1], step)

    def collect(self, scene: Scene) -> list[Write]:
        """Return the writes that have finished since the last call."""
        self.unfinished = []
        writes, now = [], time.time()
        for request in self._requests:
            is_shown = bool(scene.window and scene.window.id == request.window.id)
            has_dialog = is_shown and any(s.kind == "dialog" and s.id not in request.unrelated for s in scene.surfaces)
            if is_shown:
                request.texts.update(surface.title for surface in scene.surfaces)
            found = settings_files(request.window.pid, request.window.app) if request.is_setting else None
            for path in self._finished(request, found, has_dialog):
                shown_as = self._runtime.redact(path.name if request.is_setting else str(path))
                writes.append(Write(path, shown_as, request.window.id, request.is_setting))
                for other in self._requests:
                    other.reported.add(path)
            if request.until == math.inf and not (has_dialog or (is_shown and self._is_busy(scene))):
                request.until = now + _GRACE_S
            if self.unfinished:
                request.until = math.inf
        self._requests = [request for request in self._requests if request.until >= now]
        return writes

    def _is_busy(self, scene: Scene) -> bool:
        return not self._runtime.observer.is_responding or any(is_busy(node.text) for node in message_lines(scene))

    def _finished(self, request: _Request, settings: Iterable[Path] | None, has_dialog: bool) -> Iterator[Path]:
        for path in self._named_files(request) if settings is None else settings:
            with contextlib.suppress(OSError):
                status = path.stat()
                is_timely = request.since <= status.st_mtime <= min(request.until, time.time() + 1)
                if not is_timely or path in request.reported or (settings is None and self._is_guarded(path)):
                    continue
                if has_dialog and not status.st_size:
                    continue  # a placeholder, made before the application asked for the format
                if settings is None and self._is_growing(path, status.st_mtime, request):
                    self.unfinished = list(dict.fromkeys([*self.unfinished, path]))
                else:
                    yield path

    def _is_growing(self, path: Path, modified_at: float, request: _Request) -> bool:
        """Return whether it is still being written. An editor may keep its own document open for good."""
        window = self._runtime.scene.window or request.window
        is_recent = time.time() - modified_at < _QUIET_S
        return is_recent and not is_document_of(window, path) and path in files_being_written(request.window.pid)

    def _is_guarded(self, path: Path) -> bool:
        paths = self._runtime.paths
        return paths.is_ours(path) or bool(paths.protection(path))

    def _named_files(self, request: _Request) -> Iterator[Path]:
        for folder in request.folders:
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                texts = "\n".join(request.texts)
                for entry in itertools.islice(entries, _MAX_ENTRIES):
                    if entry.name.partition(".")[0] in texts and entry.is_file() and request.names(Path(entry.name)):
                        yield Path(entry.path)

    def _learn(self, request: _Request, step: PerformedStep) -> None:
        """Give the request the texts that may name its file, and the folders where that may be."""
        dialog_steps = self._steps if step.in_dialog else []
        for texts in map(_texts_of, (*dialog_steps, step)):
            request.texts |= texts
        options, pid = self._options, request.window.pid
        usual = (options.folder, options.home, *(() if options.private_home else known_folders().values()))
        folders = dict.fromkeys(map(real, (*document_folders(pid), *usual))) | self._folders
        for text in request.texts:
            for found in _PATH.findall(text) or ([text] if "/" in text or "\\" in text else []):
                self._add_folder(found.strip(), folders)
        for earlier in (*dialog_steps, step):
            for name in _entered(earlier):
                for inner in [folder / name for folder in folders]:
                    self._add_folder(str(inner), folders)
        request.folders = folders
        if not any(surface.kind == "dialog" for surface in step.after.surfaces):
            self._steps = []

    def _add_folder(self, text: str, folders: dict[Path, None]) -> None:
        """Add the folder that the text names, or that holds the file which it names."""
        with contextlib.suppress(OSError, ValueError, ActionError):
            path = self._runtime.paths.locate(text)
            if folder := next((real(place) for place in (path, path.parent) if place.is_dir()), None):
                folders[folder] = self._folders[folder] = None
                self._folders = dict.fromkeys(list(self._folders)[-_MAX_FOLDERS:])


def is_document_of(window: Window, path: Path) -> bool:
    """Return whether the window's title names this file as its document."""
    return path.name in window.title or window.title.strip("*• ") == path.stem


def _captions(step: PerformedStep) -> list[str]:
    """Return the names of what the step chose: its target, or the items of a menu path."""
    given = vars(step.tool).get("path") or ""
    items = given if isinstance(given, list | tuple) else str(given).split(">")
    return [*(step.node.names if step.node else ()), *(str(item).strip() for item in items)]


def asks_to_write(step: PerformedStep) -> bool:
    """Return whether the step is a part of saving or exporting."""
    before, after = step.before, step.after
    if step.intent == "save":
        return True
    if before.window and after.window and is_marked(before.window) and not is_marked(after.window):
        return step.commits
    if not step.commits:
        return False
    captions = _captions(step)
    if any(mentions("save_title", name) or is_caption("save", name) for name in captions):
        return True
    if not (step.node and step.node.role in ROW_PARTS) and any(map(_FILE_NAME.search, captions)):  # "Overwrite a.png"
        return True
    dialogs = [surface for surface in before.surfaces if surface.kind == "dialog"]
    if any(mentions("save_title", dialog.title) for dialog in dialogs):
        return True
    ids = {dialog.id for dialog in dialogs}
    fields = (node for node in before.nodes if node.surface in ids and node.role == "field")
    entered = [*step.typed, *(node.value or "" for node in fields)]
    return step.in_dialog and any(_FILE_NAME.search(text) or _PATH.match(text) for text in entered)


def _confirms_settings(step: PerformedStep) -> bool:
    return step.changes and step.in_dialog and any(map(is_settings_dialog, step.before.surfaces))


def _texts_of(step: PerformedStep) -> set[str]:
    """Return the texts around a step that may give a file's name or its folder."""
    texts = {*(text.strip() for text in step.typed), *_captions(step)}
    for scene in (step.before, step.after):
        dialogs = {surface.id for surface in scene.surfaces if surface.kind == "dialog"}
        texts.update(surface.title for surface in scene.surfaces)
        values = ((node, node.value or "") for node in scene.nodes if node.role in ("field", "combo"))
        texts.update(value for node, value in values if node.surface in dialogs or _FILE_NAME.search(value))
    old = {node.text for node in step.before.nodes}
    texts.update(node.text for node in step.after.nodes if node.text not in old and _PATH.search(node.text))
    return {text for text in texts if 0 < len(text) <= _MAX_TEXT_CHARS}


def _entered(step: PerformedStep) -> list[str]:
    """Return what may be the names of folders that a file dialog is in: its path bar, and what was chosen or typed."""
    dialogs = {surface.id for surface in step.before.surfaces if surface.kind == "dialog"}
    bar = [node.text for node in step.before.nodes if node.surface in dialogs and node.role in ("toggle", "button")]
    names = [*bar, *_captions(step), *(text.strip() for text in step.typed)] if dialogs else []
    return [name for name in dict.fromkeys(names) if name and len(name) <= _MAX_TEXT_CHARS]
