"""Lists the actions that a node offers."""

from mio_cua.scene.graph import CHECKABLES, SCROLLERS, TEXT_INPUTS, Node, NodeAction

POINTER: tuple[NodeAction, ...] = ("click", "hover", "drag")


def candidates(node: Node) -> tuple[NodeAction, ...]:
    if node.states & {"disabled", "blocked"}:
        return ()
    # Pixels don't tell whether a drop-down takes text.
    takes_text = node.role in TEXT_INPUTS or (node.role == "combo" and node.source == "vision")
    extra: dict[NodeAction, bool] = {
        "type": takes_text and "readonly" not in node.states,
        "check": node.role in CHECKABLES or "checkable" in node.states,
        "select": node.role in ("combo", "list"),
        "scroll": node.role in SCROLLERS or node.role in ("textarea", "terminal", "canvas"),
    }
    return (*POINTER, *(action for action, is_offered in extra.items() if is_offered))
