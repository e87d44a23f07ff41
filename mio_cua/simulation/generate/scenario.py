"""Writes a scenario's file, with its images in a folder beside it."""

import hashlib
from pathlib import Path

from mio_cua.core.errors import UsageError
from mio_cua.core.redaction import map_strings
from mio_cua.core.variables import expand
from mio_cua.core.writing import write_file, write_numbered
from mio_cua.engine.calls import Call
from mio_cua.perception.scene_builder import Observation
from mio_cua.records.calls import accepted_evidence, by_name, is_on_screen
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.records.yaml_text import OneLine, dump_yaml
from mio_cua.simulation.format import MAX_MIB, MOST_SCREENS, Scenario
from mio_cua.simulation.generate.files import FileFacts
from mio_cua.simulation.generate.screens import Data, Screens
from mio_cua.steps.printer import as_step
from mio_cua.tools.catalog import spec_of
from mio_cua.vision.images import to_png

_VERSION = Scenario.model_fields["version"].default


def write_screen(look: Observation, name: str, source: str, path: Path, images: bool) -> None:
    screen = {key: value for key, value in Screens().whole(look.scene).items() if value}
    image = _Images(path).add(1, to_png(look.frame.image)) if images and look.frame else {}
    _write({"version": _VERSION, "name": name, "source": source} | image | screen, path)


def write_run(run: Run, name: str, path: Path, images: bool) -> int:
    """Returns the number of screens."""
    origin, task = run.header.origin, run.header.task
    stand_ins = [*task.get("secrets", ()), *["password"] * ("${password}" in run.task)]
    head: Data = {
        "task": run.task,
        "variables": task.get("variables", {}) | {secret: f"${{{secret}}}" for secret in stand_ins},
        "folder": origin.folder,
        "home": origin.home != origin.folder and origin.home,
    }
    walk = _Walk(run, head, _Images(path) if images else None)
    for step in run.steps:
        walk.add(step)
    walk.finish()
    if len(screens := walk.screens.all) > MOST_SCREENS:
        raise _too_large(path)
    end = {"end": screens[-1]["id"]} if run.status == "SUCCESS" else {}
    given = {key: value for key, value in head.items() if value}
    _write(
        {"version": _VERSION, "name": name, "source": f"run {run.header.task_id}", **given, **end, "screens": screens},
        path,
    )
    return len(screens)


class _Images:
    def __init__(self, scenario: Path) -> None:
        self._folder = scenario.with_suffix(".images")
        self._names: dict[bytes, str] = {}

    def add(self, screen: int, png: bytes) -> Data:
        if (key := hashlib.sha256(png).digest()) not in self._names:
            self._names[key] = write_numbered(self._folder, screen, png)
        return {"image": self._names[key]}


class _Walk:
    """Keeps the screens that the run acted on or read. What showed only in passing is left out."""

    def __init__(self, run: Run, head: Data, images: _Images | None) -> None:
        self._run, self._images = run, images
        folder = head["folder"]
        self._facts = FileFacts(folder, head["home"] or folder, head)
        scenes = (run.scene(step.after) for step in run.steps)
        self.screens = Screens({scene.window.id for scene in scenes if scene and scene.window})
        self._leading: Data | None = None  # the action that waits for its screen
        self._last: Data | None = None
        self._look = 0

    def add(self, step: RecordedStep) -> None:
        receipt = step.receipt
        if not receipt or receipt.effect == "refused":
            return
        args = map_strings(step.call.args, lambda text: expand(text, step.variables))
        spec = spec_of(step.call)
        was_so_already = spec.kind == "input" and receipt.effect == "confirmed" and not (receipt.route or receipt.diff)
        if not is_on_screen(step.call):
            waits = spec.waits_for == "condition" or step.call.tool == "read_value"
            self._arrive(step.after if waits else step.before)
            if receipt.delivered:
                self._facts.learn(step.call.tool, args, receipt)
        elif self._run.scene(step.before) and not was_so_already:
            self._arrive(step.before)
            self._leading = self._action(step, Call(tool=step.call.tool, args=args))
            self._look = step.after or 0
            self.screens.all[-1]["actions"] = [self._leading]
            if not spec.chooses_target:
                self._facts.cause = self._leading

    def _action(self, step: RecordedStep, call: Call) -> Data:
        assert step.receipt
        scene, effect = self._run.scene(step.before), step.receipt.effect
        call, node, end = by_name(call, step, scene)
        optional = {
            "element": node and "target" in call.args and node.id,
            "to_element": end and "to_target" in call.args and end.id,
            "effect": effect in ("confirmed", "failed") and effect,
            "detail": effect == "failed" and step.receipt.detail,
        }
        return OneLine(do=as_step(call) or call.model_dump(), to=0, **{n: v for n, v in optional.items() if v})

    def _arrive(self, look: int | None) -> None:
        if not (scene := self._run.scene(look)):
            return
        whole = self.screens.whole(scene)
        if not self._leading and whole == self._last:
            return
        previous = self.screens.all[-1:]
        screen = self.screens.add(scene)
        if self._images and (picture := self._run.picture(look)):
            screen |= self._images.add(screen["id"], picture[0].read_bytes())
        if self._leading:
            self._leading["to"] = screen["id"]
        elif previous:
            previous[0]["then"] = screen["id"]
        self._leading, self._last = None, whole

    def finish(self) -> None:
        run = self._run
        for look in (run.last_look, self._look):
            self._arrive(look if look == run.last_look or self._leading else None)
        if self._leading:  # a crash lost the screen that it led to
            del self.screens.all[-1]["actions"]
        if not self.screens.all:
            raise UsageError("Run {id} has no screen to make a scenario of.", id=run.header.task_id)
        for evidence in accepted_evidence(run):
            if evidence.get("path"):
                self._facts.proved(evidence)


def _write(scenario: Data, path: Path) -> None:
    if len(data := dump_yaml(scenario).encode()) > MAX_MIB << 20:
        raise _too_large(path)
    write_file(path, data)


def _too_large(path: Path) -> UsageError:
    return UsageError("{path} is larger than the limit of {limit} MiB.", path=path, limit=MAX_MIB)
