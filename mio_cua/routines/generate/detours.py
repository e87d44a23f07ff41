"""Leaves out what a model did in vain. Returning to the same screen is no proof: saving and sending do that too."""

from collections.abc import Sequence

from mio_cua.core.textmatch import bare
from mio_cua.engine.text.read_back import ONE_LINE, has_keys
from mio_cua.routines.generate.drafts import Draft
from mio_cua.scene.graph import STATIC, Scene
from mio_cua.tools.catalog import spec_of

_CANCELS = ("cancel", "取消")
_CLOSES = ("close", "关闭")
_LONGEST = 12  # steps


def without_detours(drafts: Sequence[Draft]) -> list[Draft]:
    kept: list[Draft] = []
    for draft in drafts:
        if _is_idle(draft):
            continue
        while kept and _makes_needless(draft, kept[-1]):
            kept.pop()
        kept.append(draft)
        loops = (start for start in range(max(0, len(kept) - _LONGEST), len(kept) - 1) if _is_loop(kept[start:]))
        del kept[next(loops, len(kept)) :]
    return kept


def _content(scene: Scene) -> object:
    nodes = {(node.role, node.text, node.value, node.states & {"checked"}) for node in scene.nodes}
    return nodes, [surface.title for surface in scene.surfaces if surface.kind != "tooltip"]


def _is_idle(draft: Draft) -> bool:
    tool, node = draft.call.tool, draft.node
    if spec_of(draft.call).kind == "read":
        return bool(draft.step) and "save_as" not in draft.call.args and spec_of(draft.call).waits_for != "condition"
    on_a_label = tool == "click" and node and node.ref and node.role in STATIC and not draft.before.focused
    idle = spec_of(draft.call).only_moves_view or bool(on_a_label)
    return idle and draft.showed_nothing and _content(draft.before) == _content(draft.after)


def _makes_needless(later: Draft, earlier: Draft) -> bool:
    tools, nodes = (earlier.call.tool, later.call.tool), (earlier.node, later.node)
    if tools == ("focus_window", "focus_window"):
        return True
    if not (nodes[0] and nodes[1] and tools[0] == tools[1]):
        return False
    if tools[0] == "click" and nodes[0].role == nodes[1].role == "tab":
        return nodes[0].box.same_row(nodes[1].box)
    if nodes[0].id != nodes[1].id:
        return False
    if tools[0] == "type":
        replaces = later.call.args.get("replace", nodes[1].role in ONE_LINE)
        return bool(replaces) and not has_keys(earlier.call.args["text"])
    # A click that the background route lost is sent again as real input.
    routes = [draft.step and draft.step.receipt and draft.step.receipt.route for draft in (earlier, later)]
    lost = earlier.call == later.call and earlier.showed_nothing and not later.showed_nothing and routes[0] != routes[1]
    return (spec_of(later.call).idempotent and spec_of(later.call).reads_back) or lost


def _is_loop(drafts: Sequence[Draft]) -> bool:
    """Something was opened, and left as it was found."""
    first, *between, last = drafts
    if _content(first.before) != _content(last.after) or first.call.tool not in ("click", "key", "launch"):
        return False
    if first.call.tool == "launch":
        return last.call.tool == "close_window" and not between
    name = bare(last.node.name) if last.node and last.call.tool == "click" else ""
    escapes = last.call.args.get("keys") == "esc" or last.call.tool == "close_window"
    if not (escapes or name in _CANCELS + _CLOSES):
        return False
    opened = [draft.before.layout > first.before.layout for draft in drafts[1:]]
    # What shows after an action may be only its report, so the action must be one that merely opens things.
    asks = name in _CANCELS or any(
        bare(node.name) in _CANCELS and "blocked" not in node.states for node in last.before.nodes
    )
    only_menus = all(
        surface.kind != "dialog"
        for d in drafts[1:]
        for surface in d.before.surfaces
        if surface not in first.before.surfaces
    )
    return all(opened) and (asks or only_menus) and all(_only_browses(draft, name in _CANCELS) for draft in between)


def _only_browses(draft: Draft, cancelled: bool) -> bool:
    tool, node = draft.call.tool, draft.node
    if tool == "click" and node:
        opens = draft.after.layout - draft.before.layout
        return node.role == "tab" or (node.role in ("menu", "menuitem") and bool(opens))
    filled = tool in ("check", "select") or (tool == "type" and not has_keys(draft.call.args["text"]))
    return spec_of(draft.call).only_moves_view or (cancelled and filled)
