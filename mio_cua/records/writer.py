"""Writes a run's folder as the run goes. Only the user can read it."""

import contextlib
import json
import os
import secrets
import shutil
import time
from collections import deque
from collections.abc import Iterator, Set
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import Timeout
from pydantic import BaseModel

from mio_cua.config.settings import Settings
from mio_cua.core.errors import RecordError, UsageError
from mio_cua.core.folders import RUN_HEADER_FILE
from mio_cua.core.redaction import Redactor, map_strings, without_passwords
from mio_cua.perception.scene_builder import Observation
from mio_cua.records.format import EVENTS_FILE, LOOKS, AnyRecordEvent, Origin, Result, Resumed, RunHeader
from mio_cua.records.pruning import prune
from mio_cua.records.reader import Run, lock_of, look_file
from mio_cua.vision.images import to_png

_PRIVATE_FOLDER, _PRIVATE_FILE = 0o700, 0o600
_FREE_TEXT = ("task", "settings", "calls", "call", "said", "notes", "detail", "saved", "summary")
_LOCK_S = 0.5  # `history` holds the lock for a moment, to see whether it is free
_MOST_WAITING = 4  # looks, each of which holds a screenshot in memory


def new_task_id() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def new_run(task: dict[str, Any], settings: Settings, origin: Origin) -> RunHeader:
    started = datetime.now().astimezone().isoformat(timespec="milliseconds")
    return RunHeader(task_id=new_task_id(), started=started, task=task, settings=settings.shareable(), origin=origin)


class Recorder:
    def __init__(self, run: RunHeader | Run, settings: Settings, redactor: Redactor) -> None:
        """Starts the folder of a new run, or goes on in that of a stored one."""
        self._settings, self._redactor = settings, redactor
        self._passwords: frozenset[str] = frozenset()
        self._looks, self._started = 0, time.monotonic()
        self._last: Observation | None = None
        self._writer = ThreadPoolExecutor(1, "record")
        self._waiting: deque[Future[None]] = deque()
        with self._writing():
            if isinstance(run, Run):
                self._header, self.folder = run.header, run.folder
                self._take_lock()
                self._take_up(run)
            else:
                self._header, self.folder = run, settings.artifact_dir / run.task_id
                self._make_folder()
                self._take_lock()

    @property
    def task_id(self) -> str:
        return self._header.task_id

    @property
    def elapsed(self) -> float:
        """The seconds that the run has been going, in all."""
        return round(time.monotonic() - self._started, 2)

    def _take_lock(self) -> None:
        self._lock = lock_of(self.folder)
        try:
            self._lock.acquire(timeout=_LOCK_S)
        except Timeout:  # another process has resumed it since it was found free
            raise UsageError("Run {id} is still going.", "`mio-cua stop` stops it.", id=self.task_id) from None

    def _make_folder(self) -> None:
        """Under another name at first, so that no crash leaves a run without its header."""
        self.folder.parent.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        draft = self.folder.with_name(f".{self.task_id}")
        draft.mkdir(_PRIVATE_FOLDER)
        try:
            (draft / LOOKS).mkdir(_PRIVATE_FOLDER)
            _write(draft / RUN_HEADER_FILE, self._masked(self._header, indent=2), "wb")
            draft.rename(self.folder)
        except OSError:
            shutil.rmtree(draft, ignore_errors=True)
            raise

    def _take_up(self, run: Run) -> None:
        result, events = run.header.result, self.folder / EVENTS_FILE
        stored = [int(file.stem) for file in (self.folder / LOOKS).glob("*") if file.stem.isdecimal()]
        self._looks, self._started = max([run.last_look, *stored]), self._started - run.duration
        (self.folder / LOOKS).mkdir(_PRIVATE_FOLDER, exist_ok=True)
        _write_whole(events, b"".join(self._masked(event) + b"\n" for event in run.events))  # without a cut last line
        self.add(Resumed(after=result and result.status, summary=result.summary if result else ""))
        self._header = self._header.model_copy(update={"result": None})
        self._write_header()

    def look(self, look: Observation) -> int:
        """Stores the scene and its screenshot, unless they are the last ones stored, and returns their number.

        They are written beside the run, so a fault in writing them is raised by a later call.
        """
        last, self._last = self._last, look
        same_pixels = last and (
            last.frame.same_as(look.frame) if last.frame and look.frame else last.frame is look.frame
        )
        if not (last and same_pixels and last.scene == look.scene):
            self._looks += 1
            self._waiting.append(self._writer.submit(self._write_look, look, self._looks))
        self._catch_up(_MOST_WAITING)
        return self._looks

    def _write_look(self, look: Observation, number: int) -> None:
        scene = look.scene.to_json() | {"image_bbox": look.frame and list(look.frame.box)}
        with self._writing():
            if look.frame:
                _write_whole(look_file(self.folder, number, ".png"), to_png(look.frame.image))
            _write_whole(look_file(self.folder, number, ".json"), _json(scene))

    def _catch_up(self, most_left: int) -> None:
        while self._waiting and (len(self._waiting) > most_left or self._waiting[0].done()):
            self._waiting.popleft().result()

    def add(self, entry: AnyRecordEvent) -> None:
        entry.at = self.elapsed
        with self._writing():
            _write(self.folder / EVENTS_FILE, self._masked(entry) + b"\n", "ab")

    def add_file(self, name: str, data: bytes) -> None:
        with self._writing():
            _write_whole(self.folder / name, data)

    def withhold(self, passwords: Set[str]) -> None:
        """A text is known for a password only once it is typed, so it is taken out of what was written before."""
        if passwords <= self._passwords:
            return
        self._passwords, steps = frozenset(passwords), self.folder / EVENTS_FILE
        with self._writing():
            lines = [_json(self._concealed(json.loads(line))) + b"\n" for line in steps.read_bytes().splitlines()]
            _write_whole(steps, b"".join(lines))
            self._write_header()

    def finish(self, result: Result) -> None:
        self._header.result = result
        self._writer.shutdown()
        try:
            prune(self._settings.artifact_dir, self._settings.artifact_max_bytes, keep=self.folder)
            with self._writing():
                self._write_header()
            self._catch_up(0)
        finally:
            self._lock.release()

    def _write_header(self) -> None:
        _write_whole(self.folder / RUN_HEADER_FILE, self._masked(self._header, indent=2))

    def _masked(self, model: BaseModel, indent: int | None = None) -> bytes:
        return _json(self._concealed(model.model_dump(mode="json")), indent)

    def _concealed(self, data: dict[str, Any]) -> dict[str, Any]:
        """Only the fields that hold free text: a PIN may also stand in a date or an id."""

        def redact(text: str) -> str:
            return without_passwords(self._redactor(text), self._passwords)

        return data | {name: map_strings(data[name], redact) for name in _FREE_TEXT if name in data}

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RecordError(
                "Can't write the record in {path}: {why}.",
                "Free some space there, or set artifact_dir.",
                path=self.folder.parent,
                why=error.strerror,
            ) from None


def _json(data: Any, indent: int | None = None) -> bytes:
    return json.dumps(data, ensure_ascii=False, indent=indent).encode(errors="replace")


def _write_whole(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.part")
    _write(draft, data, "wb")
    draft.replace(path)


def _write(path: Path, data: bytes, mode: str) -> None:
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, _PRIVATE_FILE)) as file:
        file.write(data)
