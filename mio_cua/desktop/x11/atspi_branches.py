"""AT-SPI's roles and states in the scene's terms."""

from mio_cua.desktop.tree_shape import Branch
from mio_cua.desktop.x11 import atspi_terms as terms
from mio_cua.desktop.x11.atspi_terms import State
from mio_cua.desktop.x11.atspi_walk import Raw
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, PICTURES, ROW_PARTS, STATIC, TEXT_INPUTS, Element


def branch_of(raw: Raw) -> Branch:
    role = _role(raw)
    element = Element(
        str(raw.ref), role, raw.name, raw.box, raw.surface, None, raw.value, _states(raw, role), raw.labelled_by
    )
    selectable, is_menu = State.SELECTABLE in raw.states, raw.number in terms.MENUS
    return Branch(element, [*map(branch_of, raw.children)], selectable, is_menu, raw.takes_clicks)


def _role(raw: Raw) -> str:
    role, states = raw.role, raw.states
    editable = State.EDITABLE in states and State.READ_ONLY not in states
    if role == "field" or (editable and role in ("", "document", "combo") and State.FOCUSABLE in states):
        if editable:
            return "textarea" if State.MULTI_LINE in states or role == "document" else "field"
        return "display" if raw.number == terms.TEXT else "field"
    if raw.number == terms.PLAIN_LIST and not any(State.SELECTABLE in child.states for child in raw.children):
        return ""  # a bulleted list
    if role == "item" and not {State.SELECTABLE, State.FOCUSABLE} & states:
        return "" if raw.children else "text"
    if role == "menu" and not raw.name:
        return ""  # the sheet that holds a menu's items
    return role


def _states(raw: Raw, role: str) -> frozenset[str]:
    has = raw.states.__contains__
    passive = role in STATIC | PICTURES | CONTAINERS | {"display"}
    states = {
        "focused": has(State.FOCUSED),
        "checked": has(State.CHECKED) or (role in CHECKABLES and has(State.PRESSED)),
        "mixed": has(State.INDETERMINATE) and role == "checkbox",
        "checkable": raw.number in terms.CHECKABLE_MENU_ITEMS or (has(State.CHECKABLE) and role in ROW_PARTS),
        "selected": has(State.SELECTED) and role not in ("menu", *TEXT_INPUTS),
        "expanded": has(State.EXPANDED),
        "disabled": not (has(State.ENABLED) or has(State.SENSITIVE) or passive),
        "readonly": role in ("field", "password") and (has(State.READ_ONLY) or not has(State.EDITABLE)),
        "offscreen": not raw.in_view,
    }
    return frozenset(state for state, holds in states.items() if holds)
