"""Writes a scenario's file, with its images in a folder beside it."""

import hashlib
from collections import deque
from collections.abc import Container
from pathlib import Path
from typing import Any

from mio_cua.core.errors import UsageError
from mio_cua.core.redaction import map_strings
from mio_cua.core.variables import expand
from mio_cua.core.writing import write_file, write_numbered
from mio_cua.engine.calls import Call
from mio_cua.perception.scene_builder import Observation
from mio_cua.records.calls import accepted_evidence, by_name, is_on_screen
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.records.yaml_text import OneLine, dump_yaml
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.simulation.format import INHERITED, MAX_MIB, MAX_SCREENS, Scenario
from mio_cua.simulation.generate.files import FileFacts
from mio_cua.steps.printer import as_step
from mio_cua.tools.catalog import BUILT_IN, spec_of
from mio_cua.tools.read import ReadValue
from mio_cua.vision.images import to_png

Data = dict[str, Any]
_COMPARED = 12  # earlier screens
_VERSION = Scenario.model_fields["version"].default


def write_screen(observation: Observation, name: str, source: str, path: Path, images: bool) -> None:
    screen = {key: value for key, value in _Screens().whole(observation.scene).items() if value}
    image = _Images(path).add(1, to_png(observation.frame.image)) if images and observation.frame else {}
    _write({"version": _VERSION, "name": name, "source": source} | image | screen, path)


def write_run(run: Run, name: str, path: Path, images: bool) -> int:
    """Write the run as a scenario, and return the number of its screens."""
    origin, task = run.header.origin, run.header.task
    placeholders = [*task.get("secrets", ()), *(["password"] if "${password}" in run.task else [])]
    head: Data = {
        "task": run.task,
        "variables": task.get("variables", {}) | {secret: f"${{{secret}}}" for secret in placeholders},
        "folder": origin.folder,
        "home": origin.home != origin.folder and origin.home,
    }
    collector = _ScreenCollector(run, head, _Images(path) if images else None)
    for step in run.steps:
        collector.add(step)
    collector.finish()
    if len(screens := collector.screens.all) > MAX_SCREENS:
        raise _too_large(path)
    end = {"end": screens[-1]["id"]} if run.status == "SUCCESS" else {}
    given = {key: value for key, value in head.items() if value}
    source = f"run {run.header.task_id}"
    _write({"version": _VERSION, "name": name, "source": source, **given, **end, "screens": screens}, path)
    return len(screens)


class _Images:
    def __init__(self, scenario: Path) -> None:
        self._folder = scenario.with_suffix(".images")
        self._names: dict[bytes, str] = {}

    def add(self, screen: int, png: bytes) -> Data:
        if (key := hashlib.sha256(png).digest()) not in self._names:
            self._names[key] = write_numbered(self._folder, screen, png)
        return {"image": self._names[key]}


class _ScreenCollector:
    """Keeps the screens that the run acted on or read. What showed only in passing is left out."""

    def __init__(self, run: Run, head: Data, images: _Images | None) -> None:
        self._run = run
        self._images = images
        self._facts = FileFacts(head["folder"], head["home"] or head["folder"], head)
        scenes = (run.scene(step.after) for step in run.steps)
        self.screens = _Screens({scene.window.id for scene in scenes if scene and scene.window})
        self._pending_action: Data | None = None  # the action that waits for its screen
        self._last: Data | None = None
        self._last_after = 0

    def add(self, step: RecordedStep) -> None:
        receipt = step.receipt
        if not receipt or receipt.effect == "refused":
            return
        args = map_strings(step.call.args, lambda text: expand(text, step.variables))
        spec, tool = spec_of(step.call), BUILT_IN.get(step.call.tool)
        was_so_already = spec.kind == "input" and receipt.effect == "confirmed" and not (receipt.route or receipt.diff)
        if not is_on_screen(step.call):
            waits = spec.waits_for == "condition" or tool is ReadValue
            self._arrive(step.after if waits else step.before)
            if receipt.delivered:
                self._facts.learn(tool, args, receipt)
        elif self._run.scene(step.before) and not was_so_already:
            self._arrive(step.before)
            self._pending_action = self._action(step, Call(tool=step.call.tool, args=args))
            self._last_after = step.after or 0
            self.screens.all[-1]["actions"] = [self._pending_action]
            if not spec.chooses_target:
                self._facts.cause = self._pending_action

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
        if not self._pending_action and whole == self._last:
            return
        previous = self.screens.all[-1:]
        screen = self.screens.add(scene)
        if self._images and (picture := self._run.picture(look)):
            screen |= self._images.add(screen["id"], picture[0].read_bytes())
        if self._pending_action:
            self._pending_action["to"] = screen["id"]
        elif previous:
            previous[0]["then"] = screen["id"]
        self._pending_action, self._last = None, whole

    def finish(self) -> None:
        run = self._run
        self._arrive(run.last_look)
        if self._pending_action:
            self._arrive(self._last_after)
        if self._pending_action:  # a crash lost the screen that it led to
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


class _Screens:
    """Turns scenes into screens. Each gives only its differences from an earlier one, where that is shorter."""

    def __init__(self, used_windows: Container[str] = ()) -> None:
        """Leave out the windows that were not used: they are private, and a scenario gets shared."""
        self._used = used_windows
        self._ids: dict[str, str] = {}
        self._earlier: deque[tuple[int, Data]] = deque(maxlen=_COMPARED)
        self.all: list[Data] = []

    def whole(self, scene: Scene) -> Data:
        main = scene.window
        others = {"others": [self._window(other) for other in scene.others if other.id in self._used]}
        if not main or not scene.surfaces:
            return others
        return {
            "window": self._id(main.id),
            "active_window": main.title,
            "app": main.app,
            "bbox": tuple(main.box),
            "dialogs": [self._window(surface) for surface in scene.surfaces if surface.id != main.id],
            **others,
            "elements": [self._element(node, main) for node in scene.nodes],
        }

    def add(self, scene: Scene) -> Data:
        whole, id_ = self.whole(scene), len(self.all) + 1
        similar = [(key, old) for key, old in self._earlier if "window" in old and old["window"] == whole.get("window")]
        forms = [{"like": other} | _differences(old, whole) for other, old in similar]
        plain = {name: value for name, value in whole.items() if value}
        self.all.append({"id": id_} | min([*reversed(forms), plain], key=lambda form: len(str(form))))
        self._earlier.append((id_, whole))
        return self.all[-1]

    def _id(self, window: str) -> str:
        return self._ids.setdefault(window, f"w{len(self._ids) + 1}")

    def _window(self, window: Window) -> OneLine:
        fields = {"kind": window.kind, "title": window.title, "app": window.app, "modal": window.modal}
        return OneLine(id=self._id(window.id), **{n: v for n, v in fields.items() if v}, bbox=tuple(window.box))

    def _element(self, node: Node, main: Window) -> OneLine:
        optional = {
            "shown_as": node.shown_as,
            "states": tuple(sorted(node.states - {"blocked"})),
            "surface": node.surface != main.id and self._id(node.surface),
            "parent": node.ref and node.parent,
            "labelled_by": node.ref and node.labelled_by,
        }
        value = {} if node.value is None else {"value": node.value}
        element = OneLine(id=node.id, role=node.role, text=node.text, **value, bbox=tuple(node.box), source=node.source)
        element.update((name, given) for name, given in optional.items() if given)
        return element


def _differences(old: Data, new: Data) -> Data:
    before, after = ({element["id"]: element for element in screen["elements"]} for screen in (old, new))
    gone = tuple(id_ for id_ in before if id_ not in after)
    lists = {"gone": gone, "elements": [element for id_, element in after.items() if before.get(id_) != element]}
    return {name: new[name] for name in INHERITED if new[name] != old[name]} | {n: v for n, v in lists.items() if v}
