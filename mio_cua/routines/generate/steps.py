"""Turns recorded steps into a routine's, each with its fingerprint."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mio_cua.core.messages import tr
from mio_cua.core.redaction import map_strings
from mio_cua.core.textmatch import has_wildcard, literal, matches, wildcard_for
from mio_cua.core.variables import HERE, expand, variable_names
from mio_cua.engine.calls import Call
from mio_cua.records.calls import accepted_evidence, is_on_screen
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.routines.context import look_alikes, wording
from mio_cua.routines.format import ExpectedEffect, Fingerprint, RoutineStep
from mio_cua.routines.generate import fingerprints
from mio_cua.routines.generate.detours import without_detours
from mio_cua.routines.generate.drafts import Draft, drafts_of
from mio_cua.routines.generate.provenance import Provenance
from mio_cua.routines.generate.values import RoutineVariables, own_text, replaced, with_values
from mio_cua.routines.partial_names import rest_of
from mio_cua.routines.partial_steps import completed
from mio_cua.scene.alerts import new_errors
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Node
from mio_cua.tools.catalog import spec_of
from mio_cua.vision.images import Image

_PICTURE = 240, 64  # the largest
_SPOT = 24  # pixels around a point
_SLOW_S, _MARGIN = 6, 3  # a step that took this long may wait so many times as long


class StepGenerator:
    def __init__(self, run: Run, named: Mapping[str, str]) -> None:
        self._run, origin = run, run.header.origin
        given = {HERE: origin.here} | run.given_values | dict(named)
        self._named = set(named)
        self.values = RoutineVariables(given, [*run.read_values, *run.header.task.get("secrets", ())], named)
        self.pictures: list[tuple[Fingerprint, Image]] = []
        self._changing: set[int] = set()

    def steps(self, recorded: Sequence[RecordedStep], name_typed: bool) -> list[RoutineStep]:
        run, values = self._run, self.values
        drafts = drafts_of(run, recorded)
        self._changing = fingerprints.changing_nodes([scene for d in drafts for scene in (d.before, d.after)])
        as_written = run.header.origin.planner in ("steps", "routine")
        # Where a person wrote a constant beside a variable, as in a check of what was read, it stays one.
        apart = {*run.given_values, *run.read_values} - {HERE, *self._named}
        if not as_written or any(step.decided and step.decided.improvised for step in recorded):
            apart = set()
            values.known |= recorded[0].variables if recorded else {}
            drafts = Provenance(values, run.task).with_reads(drafts)
            drafts = without_detours(drafts) if run.task else [d for d in drafts if _is_needed(d)]
            if any(map(_is_half_done, recorded)):
                values.notes.append(
                    tr("A step of the run failed half done, and is left out. Try the routine before you rely on it.")
                )
        else:
            values.read |= run.read_values
        steps = []
        for draft in drafts:
            if name := draft.call.args.get("save_as"):
                values.known[name] = values.read.get(name, "")
            draft.call.args |= _in_whole(draft)
            draft.call.args = with_values(draft.call.args, values, apart)
            if name_typed:
                values.name_typed(draft)
            steps += _with_enter_apart(self._step(draft))
        return steps

    def _step(self, draft: Draft) -> RoutineStep:
        call, kind, values = draft.call, spec_of(draft.call).kind, self.values
        step = RoutineStep(do=call)
        reads_screen = call.tool == "read_text" or (
            call.tool == "read_value" and not call.args.keys() & {"path", "clipboard"}
        )
        if kind == "input" or reads_screen or (call.tool == "close_window" and "title" not in call.args):
            node = draft.node if kind == "input" else None
            place = fingerprints.place_of(draft.before, node, call.tool in ("type", "key"))
            step.place = place and place.model_validate(
                map_strings(place.model_dump(), values.templated) | {"app": place.app}
            )
        if kind == "input" and draft.step:
            self._resolve_target(step, draft, draft.step)
            step.effect = self._effect(draft, draft.step)
        seconds = draft.step.receipt.timings_ms.get("total", 0) / 1000 if draft.step and draft.step.receipt else 0
        step.wait_s = round(_MARGIN * seconds) + 2 if kind == "input" and seconds > _SLOW_S else None
        return step

    def _resolve_target(self, step: RoutineStep, draft: Draft, recorded: RecordedStep) -> None:
        args, written = step.do.args, recorded.call.args
        if "target" in args and draft.node:
            step.target = self._mark(draft.node, draft, recorded, written.get("target"), written.get("near"))
            if not step.target:  # a variable gave something else than a name, such as a field's value
                step.do.args = {n: v for n, v in args.items() if n != "role"} | {
                    n: written[n] for n in ("target", "role", "near") if written.get(n)
                }
                return
            args["target"] = _pattern(written.get("target"), [step.target.name]) or step.target.name or step.target.role
            if beside := step.target.row or step.target.under:
                args["near"] = _pattern(written.get("near"), beside) or beside[0]
        elif point := _point(args, "x", "y") or _point(args, "x1", "y1"):
            step.target = self._spot(point, draft, recorded)
        if "to_target" in args and draft.end:
            step.to = self._mark(draft.end, draft, recorded, written.get("to_target"), None)
            named = step.to and (_pattern(written.get("to_target"), [step.to.name]) or step.to.name or step.to.role)
            args["to_target"] = named or written["to_target"]
        elif point := _point(args, "x2", "y2"):
            step.to = self._spot(point, draft, recorded)

    def _mark(
        self, node: Node, draft: Draft, recorded: RecordedStep, target: str | None, near: str | None
    ) -> Fingerprint | None:
        literals = {name: literal(value) for name, value in recorded.variables.items()}
        anchor = near and expand(near, literals)
        anchor = anchor and completed("", {"near": anchor}, draft.before).get("near", anchor)
        mark = fingerprints.fingerprint_of(node, draft.before, self._changing, anchor)
        by_variable = {}
        for written, texts in ((target, [mark.name]), (near, [*mark.row, *mark.under])):
            if written and expand(written, literals) != written:
                if not (found := _with_variables(written, texts, recorded.variables)):
                    return None
                by_variable[found[0]] = found[1]

        def templated(text: str) -> str:
            named = [f"${{{name}}}" for name in self._named if self.values.known[name] == text]
            return by_variable.get(text) or next(iter(named), None) or self.values.templated(text, only_whole=True)

        has_twin = any(other.box.left == node.box.left for other in look_alikes(node, draft.before))
        is_data = node.role not in ("button", "menu", "menuitem", "tab") and node.value is None
        mark.name = templated(mark.name) if is_data or mark.name in by_variable else mark.name
        row, mark.under, mark.neighbours = (tuple(map(templated, t)) for t in (mark.row, mark.under, mark.neighbours))
        mark.row = (
            tuple(filter(variable_names, row)) or row
        )  # the rest of a row goes with the recorded value, not the next
        if variable_names(mark.name) and not (near or any(map(variable_names, mark.row)) or has_twin):
            mark.row = ()
        columns = (column.model_copy(update={"text": templated(column.text)}) for column in mark.columns)
        mark.columns = tuple(column for column in columns if column.text in (mark.name, *mark.row))
        if not variable_names(mark.name) and node.value is None:
            self._take_picture(mark, recorded, node.ink.grown(2, 2) if node.ink and node.text else node.box)
        return mark

    def _spot(self, point: Point, draft: Draft, recorded: RecordedStep) -> Fingerprint:
        node, surface = draft.before.node_at(point), draft.before.surface_at(point)
        box = node.box if node else surface.box if surface else Box(0, 0, 0, 0)
        mark = Fingerprint(
            role=node.role if node else "canvas", name=node.name if node else "", guessed=not (node and node.ref)
        )
        mark.at, mark.size = (point[0] - box.left, point[1] - box.top), (box.width, box.height)
        self._take_picture(mark, recorded, Box(*point, 0, 0).grown(_SPOT, _SPOT))
        return mark

    def _take_picture(self, mark: Fingerprint, recorded: RecordedStep, box: Box) -> None:
        frame = self._run.frame(recorded.before)
        if frame and box.share_in(frame.box) == 1 and box.width <= _PICTURE[0] and box.height <= _PICTURE[1]:
            picture = frame.crop(box).copy()
            self.pictures += [(mark, picture)] * bool(picture.reshape(-1, 3).std(axis=0).max() > 4)

    def _effect(self, draft: Draft, recorded: RecordedStep) -> ExpectedEffect | None:
        args, values = draft.call.args, self.values
        spec = spec_of(draft.call)
        submits = draft.call.tool == "type" and "\n" in args["text"]
        effect = None
        if submits or not (spec.reads_back or spec.only_moves_view):
            at_once = self._run.scene(recorded.after) or draft.after
            effect = fingerprints.effect_of(draft.before, at_once, draft.after, values.templated)
        if errors := new_errors(draft.before, draft.after):
            effect = (effect or ExpectedEffect()).model_copy(update={"errors": tuple(errors)})
        return effect and effect.model_validate(map_strings(effect.model_dump(mode="json"), values.templated))

    def checks(self, last: RoutineStep) -> list[RoutineStep]:
        """What the run was judged by. A number that may follow from other values is not held against them."""
        values, wanted = self.values, self._run.header.task.get("expect") or []
        given = [{"text": text} for text in ([wanted] if isinstance(wanted, str) else wanted)]
        calls = []
        for evidence in given or accepted_evidence(self._run):
            cited = {name: evidence[name] for name in ("text", "path", "absent") if evidence.get(name)}
            args = with_values(cited, values, but=values.read if given else ())
            text = str(args.get("text", ""))
            if not given and (values.read or values.defaults) and re.search(r"\d", own_text(text)):
                args = {"path": args["path"]} if "path" in args and "absent" not in args else {}
            elif evidence.get("element_id") and evidence.get("absent"):
                args = {}
            if args.keys() & {"text", "path"}:
                calls.append(Call(tool="expect", args=args))
        return [RoutineStep(do=call) for call in calls if call != last.do]


def _in_whole(draft: Draft) -> dict[str, str]:
    """A stored run may have named an option, a word or what it read by a part, which no longer matches."""
    tool, args = draft.call.tool, {key: text for key, text in draft.call.args.items() if not variable_names(str(text))}
    if spec_of(draft.call).kind == "read":
        whole = completed(tool, args, draft.before if tool == "read_text" else draft.after)
        if "target" in whole:  # the rest of its text is the value, which will be another
            whole["target"] = wildcard_for(whole["target"], args["target"]) or whole["target"]
        return whole
    chosen = draft.node and (now := draft.after.by_id.get(draft.node.id)) and now.value
    option = args.get("option")
    return (
        {"option": literal(chosen)}
        if option and chosen and not matches(chosen, option) and rest_of(chosen, option)
        else {}
    )


def _pattern(written: str | None, texts: Sequence[str]) -> str | None:
    """A wildcard that the person wrote stays, since it says that the rest of the name varies."""
    return written if written and has_wildcard(written) and wording(written) not in map(wording, texts) else None


def _with_variables(written: str, texts: Sequence[str], variables: Mapping[str, str]) -> tuple[str, str] | None:
    """Return the text that `written` named, and the same with the variables that stand for it, or for a part of it."""
    value = expand(written, variables)
    if whole := next((text for text in texts if wording(text) == wording(value)), None):
        return whole, written
    for text in texts:
        framed = text
        for name in variable_names(written):
            framed = replaced(framed, variables.get(name, ""), [name], bounded=not has_wildcard(written))
        if variable_names(framed) == variable_names(written):
            return text, framed
    return None


def _with_enter_apart(step: RoutineStep) -> list[RoutineStep]:
    """A line break inside quotes is easy to miss."""
    line, enter, rest = str(step.do.args.get("text")).partition("\n")
    if step.do.tool != "type" or not (line and enter) or rest:
        return [step]
    typing = step.model_copy(update={"do": Call(tool="type", args=step.do.args | {"text": line}), "effect": None})
    return [typing, step.model_copy(update={"do": Call(tool="key", args={"keys": "enter"}), "target": None})]


def _is_half_done(step: RecordedStep) -> bool:
    return bool(step.receipt and step.receipt.effect == "failed" and step.receipt.diff and is_on_screen(step.call))


def _is_needed(draft: Draft) -> bool:
    return (
        spec_of(draft.call).kind != "read"
        or "save_as" in draft.call.args
        or spec_of(draft.call).waits_for == "condition"
    )


def _point(args: Mapping[str, Any], x: str, y: str) -> Point | None:
    return (int(args[x]), int(args[y])) if x in args and y in args else None
