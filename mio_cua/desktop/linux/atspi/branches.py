"""Maps AT-SPI's roles and states to the scene's."""

from mio_cua.desktop.common.tree_shape import Branch
from mio_cua.desktop.linux.atspi import constants as terms
from mio_cua.desktop.linux.atspi.constants import AtspiState
from mio_cua.desktop.linux.atspi.walk import Raw
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, PICTURES, ROW_PARTS, STATIC, TEXT_INPUTS, Element, Role, State


def branch_of(raw: Raw) -> Branch:
    selectable, is_menu = AtspiState.SELECTABLE in raw.states, raw.number in terms.MENUS
    return Branch(element_of(raw), [*map(branch_of, raw.children)], selectable, is_menu, raw.takes_clicks)


def element_of(raw: Raw) -> Element:
    role = _role(raw)
    states = _states(raw, role)
    return Element(str(raw.ref), role, raw.name, raw.box, raw.surface, None, raw.value, states, raw.labelled_by)


def _role(raw: Raw) -> Role:
    role, states = raw.role, raw.states
    editable = AtspiState.EDITABLE in states and AtspiState.READ_ONLY not in states
    takes_keys = editable and AtspiState.FOCUSABLE in states
    if role == "field" or (takes_keys and role in ("", "document", "combo", "heading")):
        if editable:
            return "textarea" if AtspiState.MULTI_LINE in states or role in ("document", "heading") else "field"
        return "display" if raw.number == terms.TEXT else "field"
    if raw.number == terms.DIALOG and raw.context.parent and raw.context.parent.surface == raw.surface:
        return "dialog"  # drawn in its window
    if raw.number == terms.PLAIN_LIST and not any(AtspiState.SELECTABLE in child.states for child in raw.children):
        return ""  # a bulleted list
    if role == "item" and not {AtspiState.SELECTABLE, AtspiState.FOCUSABLE} & states:
        return "" if raw.children else "text"
    if role == "menu" and not raw.name:
        return ""  # the popup that holds a menu's items
    return role


def _states(raw: Raw, role: Role) -> frozenset[State]:
    has = raw.states.__contains__
    passive = role in STATIC | PICTURES | CONTAINERS | {"display"}
    takes_keys = has(AtspiState.EDITABLE) or raw.number == terms.SPIN_BUTTON  # Qt doesn't call a spin box editable
    states: dict[State, bool] = {
        "focused": has(AtspiState.FOCUSED),
        "checked": has(AtspiState.CHECKED) or (role in CHECKABLES and has(AtspiState.PRESSED)),
        "mixed": has(AtspiState.INDETERMINATE) and role == "checkbox",
        "checkable": raw.number in terms.CHECKABLE_MENU_ITEMS or (has(AtspiState.CHECKABLE) and role in ROW_PARTS),
        "selected": has(AtspiState.SELECTED) and role not in ("menu", *TEXT_INPUTS),
        "expanded": has(AtspiState.EXPANDED),
        "disabled": not (has(AtspiState.ENABLED) or has(AtspiState.SENSITIVE) or passive),
        "readonly": role in ("field", "password") and (has(AtspiState.READ_ONLY) or not takes_keys),
        "paragraph": role == "textarea" and raw.number in terms.PARAGRAPHS,
        "suggests": role == "field" and (raw.role == "combo" or has(AtspiState.SUPPORTS_AUTOCOMPLETION)),
        "offscreen": not raw.in_view,
    }
    return frozenset(state for state, holds in states.items() if holds)
