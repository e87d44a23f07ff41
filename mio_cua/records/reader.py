"""Reads a run's folder, in whatever state a crash has left it."""

import contextlib
import functools
import json
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from mio_cua.core.errors import UsageError
from mio_cua.core.folders import RUN_HEADER_FILE
from mio_cua.core.messages import tr
from mio_cua.core.user_files import error_at_line, newer_version
from mio_cua.core.variables import HERE
from mio_cua.engine.calls import Call, Receipt
from mio_cua.records import format as files
from mio_cua.records.format import AnyRecordEvent, Decided, Finished, Ready, RunHeader, Sent, Started, Usage
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene

if TYPE_CHECKING:
    from filelock import FileLock

    from mio_cua.vision.images import Frame


@functools.cache
def _event_adapter() -> TypeAdapter[AnyRecordEvent]:
    return TypeAdapter(Annotated[AnyRecordEvent, Field(discriminator="event")])


@dataclass
class RecordedStep:
    started: Started
    decided: Decided | None
    ready: Ready | None = None
    sent: bool = False
    finished: Finished | None = None
    variables: dict[str, str] = field(default_factory=dict)  # as they stood before it

    @property
    def number(self) -> int:
        return self.started.step

    @property
    def call(self) -> Call:
        return self.started.call

    @property
    def receipt(self) -> Receipt | None:
        return self.finished.receipt if self.finished else None

    @property
    def delivered(self) -> bool:
        return bool(self.receipt and self.receipt.delivered)

    @property
    def before(self) -> int:
        """Return the number of the observation in which its target was resolved."""
        return (self.ready or self.started).look

    @property
    def after(self) -> int | None:
        return self.finished.look if self.finished else None

    @property
    def node_id(self) -> int | None:
        source = self.ready or self.receipt
        return source.node_id if source else None


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.header = _header(folder)
        self._look = functools.lru_cache(8)(self._read_look)

    @property
    def status(self) -> str:
        if self.header.result:
            return self.header.result.status
        return "RUNNING" if is_running(self.folder) else "KILLED"

    @property
    def task(self) -> str:
        return str(self.header.task.get("instruction") or self.header.task.get("routine") or "")

    @functools.cached_property
    def events(self) -> list[AnyRecordEvent]:
        events = []
        with contextlib.suppress(FileNotFoundError), (self.folder / files.EVENTS_FILE).open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    events.append(_event_adapter().validate_json(line))
                except ValidationError:
                    if line.endswith(b"\n") and line.strip():  # else a crash cut it short
                        raise error_at_line(Path(lines.name), number, tr("it is damaged")) from None
        return events

    @functools.cached_property
    def steps(self) -> list[RecordedStep]:
        steps: dict[int, RecordedStep] = {}
        decided, variables = None, self.given_values
        for event in self.events:
            if isinstance(event, Decided):
                decided = event
            elif isinstance(event, Started):
                steps[event.step] = RecordedStep(event, decided, variables=variables)
            elif isinstance(event, Ready | Sent | Finished) and (step := steps.get(event.step)):
                if isinstance(event, Ready):
                    step.ready = event
                elif isinstance(event, Sent):
                    step.sent = True
                else:
                    step.finished, variables = event, variables | event.saved
                    _add_paths(step.call, event.receipt)
        return list(steps.values())

    @property
    def given_values(self) -> dict[str, str]:
        origin, task = self.header.origin, self.header.task
        return ({HERE: origin.here} if task.get("routine") else {}) | dict(task.get("variables", {}))

    @property
    def read_values(self) -> dict[str, str]:
        return {name: value for step in self.steps if step.finished for name, value in step.finished.saved.items()}

    @property
    def usage(self) -> Usage:
        if self.header.result:
            return self.header.result.usage
        return sum((event.usage for event in self.events if isinstance(event, Decided)), Usage())

    @property
    def duration(self) -> float:
        if self.header.result:
            return self.header.result.duration
        return self.events[-1].at if self.events else 0

    def summary(self) -> dict[str, Any]:
        result = self.header.result
        return {
            "task_id": self.header.task_id,
            "started": self.header.started,
            "status": self.status,
            "task": self.task,
            "summary": result.summary if result else "",
            "verified": bool(result and result.verified),
            **{name: getattr(result, name, []) for name in ("checks", "changes", "doubts")},
            "steps": result.steps if result else len(self.steps),
            "duration": self.duration,
            "usage": self.usage.model_dump(),
            "artifacts": str(self.folder),
        }

    @property
    def last_look(self) -> int:
        return max((getattr(event, "look", 0) for event in self.events), default=0)

    def _read_look(self, number: int | None) -> tuple[Scene, Box | None] | None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            data = json.loads(look_file(self.folder, number or 0, ".json").read_bytes())
            return Scene.from_json(data), data["image_bbox"] and Box(*data["image_bbox"])
        return None

    def scene(self, look: int | None) -> Scene | None:
        """Return a stored scene, or None if a crash kept it from the disk."""
        return found[0] if (found := self._look(look)) else None

    def node(self, step: RecordedStep) -> Node | None:
        return scene.by_id.get(step.node_id or 0) if (scene := self.scene(step.before)) else None

    def picture(self, look: int | None) -> tuple[Path, Box] | None:
        path, found = look_file(self.folder, look or 0, ".png"), self._look(look)
        return (path, found[1]) if found and found[1] and path.is_file() else None

    def frame(self, look: int | None) -> "Frame | None":
        from mio_cua.vision.images import Frame, load_image

        return Frame(load_image(found[0]), found[1]) if (found := self.picture(look)) else None


def _add_paths(call: Call, receipt: Receipt) -> None:
    """Migrate the receipt of a file tool from before receipts had `data`. A move's detail began with its result."""
    if "data" in receipt.model_fields_set or not receipt.delivered:
        return
    if call.tool in ("write_file", "make_dir"):
        receipt.data.paths = [call.args["path"]]
    elif call.tool == "move_file":
        receipt.data.paths = [receipt.detail.partition("; ")[0]]
    elif call.tool == "move_files":
        receipt.data.paths = [f"{call.args['dest']}/{PureWindowsPath(file).name}" for file in call.args["files"]]


def look_file(folder: Path, number: int, suffix: str) -> Path:
    return folder / files.LOOKS / f"{number:04}{suffix}"


def lock_of(folder: Path) -> "FileLock":
    """Return the lock that is held while a run is written. The system frees it when its holder ends."""
    from filelock import FileLock

    return FileLock(folder / files.LOCK_FILE, timeout=0, mode=0o600, thread_local=False)


def is_running(folder: Path) -> bool:
    try:
        with lock_of(folder) if (folder / files.LOCK_FILE).exists() else contextlib.nullcontext():
            return False
    except OSError as error:
        return isinstance(error, TimeoutError)


def _header(folder: Path) -> RunHeader:
    path = folder / RUN_HEADER_FILE
    try:
        data: Any = json.loads(path.read_bytes())
        if data["format"] == files.FORMAT and data["version"] <= files.VERSION:
            return RunHeader.model_validate(data)
        why = newer_version(data["version"], files.VERSION) if data["format"] == files.FORMAT else tr("it is damaged")
    except OSError as error:
        why = str(error.strerror)
    except (ValueError, KeyError, TypeError):
        why = tr("it is damaged")
    raise UsageError("Can't read {path}: {why}.", path=path, why=why)
