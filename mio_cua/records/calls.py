"""Recorded calls, freed of the ids that meant something only in their run."""

from typing import Any

from pydantic import ValidationError

from mio_cua.core.textmatch import normalize
from mio_cua.engine.calls import Call
from mio_cua.records.format import Decided, Judged
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.scene.graph import CONTAINERS, PICTURES, Node, Scene
from mio_cua.tools.catalog import BUILT_IN, spec_of

_START = ("element_id", "target", "role", "near", "x", "y", "x1", "y1")
_END = ("to_element_id", "to_target", "x2", "y2")


def is_on_screen(call: Call) -> bool:
    return spec_of(call).kind in ("input", "window")


def without_defaults(call: Call) -> Call:
    try:
        args = BUILT_IN[call.tool].model_validate(call.args).model_dump(exclude_defaults=True, mode="json")
    except (KeyError, ValidationError):
        return call
    always = {"direction": "down"} if call.tool == "scroll" and "until" not in args else {}
    whole = {name: int(value) for name, value in args.items() if isinstance(value, float) and value.is_integer()}
    return Call(tool=call.tool, args=always | args | whole)


def name_of(node: Node) -> str:
    """Return a stable name: a field's hint goes when it is filled, and a drop-down may be named after its value."""
    is_transient = node.value is not None and (not node.ref or normalize(node.text) == normalize(node.value))
    return node.label if is_transient and node.label else node.name


def is_surface(node: Node | None) -> bool:
    """Return whether it matters where on the node a point is."""
    return not node or node.role in PICTURES | CONTAINERS | {"textarea", "slider", "scrollbar", "terminal"}


def by_name(call: Call, step: RecordedStep, scene: Scene | None) -> tuple[Call, Node | None, Node | None]:
    """Return the call with its targets named, and their nodes. A point is kept where its position matters."""
    args, nodes = dict(without_defaults(call).args), scene.by_id if scene else {}
    ready = step.ready
    node = nodes.get(step.node_id or 0)
    end = nodes.get((ready and ready.end_node_id) or 0)
    if node and not (is_surface(node) and args.keys() & {"x", "x1"} and not args.keys() & {"element_id", "target"}):
        role = {"role": node.role} if node.ref and name_of(node) else {}
        args = {n: v for n, v in args.items() if n not in _START} | {"target": name_of(node) or node.role} | role
    if end and not (is_surface(end) and "x2" in args):
        args = {n: v for n, v in args.items() if n not in _END} | {"to_target": name_of(end) or end.role}
    if isinstance(entries := args.get("values"), list):
        names = {f"[{id_}]": name_of(other) for id_, other in nodes.items()}
        args["values"] = [[names.get(label) or label, value] for label, value in entries]
    titles = {window.id: window.title for window in (*scene.surfaces, *scene.others)} if scene else {}
    if args.get("title") in titles:
        args["title"] = titles[args["title"]]
    return Call(tool=call.tool, args=args), node, end


def accepted_evidence(run: Run) -> list[dict[str, Any]]:
    """Return the evidence that a model cited for the claim that ended the run."""
    last = {type(event): event for event in run.events}
    decided, judged = last.get(Decided), last.get(Judged)
    accepted = run.status == "SUCCESS" and isinstance(judged, Judged) and judged.accepted
    if not (accepted and isinstance(decided, Decided)):
        return []
    cited = [call.args.get("evidence") or [] for call in decided.calls if call.tool == "done"]
    return [] if run.header.task.get("expect") else [item for items in cited[:1] for item in items]
