"""The rules about particular widgets: dates, spin boxes, sortable lists and long menus."""

import math
import re

from mio_cua.core.textmatch import bare
from mio_cua.desktop.common.routes import Gesture
from mio_cua.engine.selectors import surface_of
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import SUGGESTS, TEXT_INPUTS, Node, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.values import is_number

_DATE_OR_TIME = re.compile(r"([\dmdy年月日]{1,4}[/.-]){2}[\dmdy年月日]|[\d-]{1,2}:[\d-]{1,2}")
_MAX_PART_WIDTH = 5  # of a date or a code, in its heights
_LENGTH = re.compile(r'(-?\d*)[.,]?(\d*) ?(mm|cm|in(?:ch(?:es)?)?|["″”]|pt|pc)', re.IGNORECASE)
_MILLIMETRES = {"mm": 1, "cm": 10, "pt": 25.4 / 72, "pc": 25.4 / 6}  # the other units are the inch's
_FILE_TYPE = re.compile(r"(?:file |save as |files of )?(?:type|format|filter)|(?:文件|保存)?(?:类型|格式)")
_PAST_THE_MIDDLE = 3  # pixels


def first_part_of_date(field: Node) -> Point | None:
    """Return where to click a date. From pixels it is one field, whose middle would be its day or its year."""
    is_date = not field.ref and _DATE_OR_TIME.match(field.value or field.text)
    return (field.box.left + field.box.height // 2, field.box.center[1]) if is_date else None


def is_part_beside(first: Node, other: Node) -> bool:
    """Return whether the two are parts of a date, or boxes of a code, which pass the focus on as they fill."""
    narrow = all(node.box.width <= _MAX_PART_WIDTH * node.box.height for node in (first, other))
    return narrow and other.role in TEXT_INPUTS and first.box.same_row(other.box) and other.box.left > first.box.left


def overlaps(field: Node, other: Node) -> bool:
    """Return whether the two share one place, as when a page replaces a field on focus."""
    return max(field.box.share_in(other.box), other.box.share_in(field.box)) > 0.5


def may_be_spin_box(field: Node) -> bool:
    """Return whether End may set the field to its maximum."""
    return field.role == "field" and is_number(field.value or "")


def is_same_length(typed: str, held: str) -> bool:
    """Return whether a spin box holds the typed length in its own unit, as `0.79″` for `2 cm`, to its last digit."""
    ours, theirs = _LENGTH.fullmatch(typed.strip()), _LENGTH.fullmatch(held.strip())
    if not (ours and theirs and is_number(ours[0][: ours.end(2)]) and is_number(theirs[0][: theirs.end(2)])):
        return False
    our_unit, unit = (_MILLIMETRES.get(found[3].lower(), 25.4) for found in (ours, theirs))
    wanted, value = (float(f"{found[1]}.{found[2]}") for found in (ours, theirs))
    return bool(abs(wanted * our_unit / unit - value) <= (10 ** -len(theirs[2]) if unit != our_unit else 0))


def completes_as_typed(text: str) -> bool:
    """Return whether it is a path. A file chooser completes one while the keys arrive, and may lose some."""
    return text.startswith(("/", "~/"))


def may_be_left(field: Node) -> bool:
    """Return whether the focus can leave and come back. That would close a list of suggestions, or a cell's editor."""
    edits_cell = field.region in ("table", "list") and "focused" in field.states
    needs_focus = edits_cell or SUGGESTS in field.states or field.region == "toolbar" or first_part_of_date(field)
    return field.role == "field" and not needs_focus


def applies_on_enter(field: Node, scene: Scene) -> bool:
    """Return whether it is a toolbar's field, which takes its value on Enter, and has no default button to press."""
    is_in_main_window = surface_of(field, scene).kind == "window" and not scene.in_document(field)
    return field.role == "field" and field.region == "toolbar" and is_in_main_window


def _file_chooser(scene: Scene) -> list[Node]:
    """Return the nodes of the dialog that takes keys, if it may be a file chooser."""
    dialog = keyboard_surface(scene.surfaces) if scene.surfaces else None
    own = [node for node in scene.nodes if dialog and dialog.kind == "dialog" and node.surface == dialog.id]
    return own if any(node.role == "table" and node.in_tree for node in own) else []


def file_list_for_path(text: str, scene: Scene) -> Node | None:
    """Return a file chooser's list of files, if a path is typed at it while it shows no field."""
    nodes = _file_chooser(scene) if completes_as_typed(text) else []
    if any(node.role == "field" for node in nodes):
        return None
    return max((node for node in nodes if node.role == "table"), key=lambda node: node.box.area, default=None)


def replaces_file_name(text: str, focus: Node | None, scene: Scene) -> bool:
    """Return whether a whole path is typed over a file chooser's proposed name, of which only the stem is selected."""
    has_name = focus and focus.role == "field" and focus.value and "/" not in focus.value
    return bool(has_name and completes_as_typed(text) and focus in _file_chooser(scene))


def file_type_list(label: str, scene: Scene) -> Node | None:
    """Return a file chooser's only drop-down with no label, if the label means its list of types."""
    nodes = _file_chooser(scene) if _FILE_TYPE.fullmatch(bare(label)) else []
    unlabelled = [node for node in nodes if node.role == "combo" and node.actions and node.name in ("", node.value)]
    return unlabelled[0] if len(unlabelled) == 1 else None


def drop_point(end: Point, start: Point, scene: Scene) -> Point:
    """Return a point just past the end: a sortable list reorders only once the pointer has passed a row's middle."""
    share = _PAST_THE_MIDDLE / max(1, math.dist(start, end))
    further = round(end[0] + (end[0] - start[0]) * share), round(end[1] + (end[1] - start[1]) * share)
    return further if scene.node_at(further) == scene.node_at(end) else end


def is_under_menu_arrow(option: Node, scene: Scene) -> bool:
    """Return whether the scroll arrow at a menu's end may hide the item, which the tree doesn't report."""
    menu, box = surface_of(option, scene), option.box
    at_an_end = min(box.top - menu.box.top, menu.box.bottom - box.bottom) < box.height // 2
    return menu.kind == "popup" and at_an_end and option.source == "tree"


def is_in_window_combo(field: Node, scene: Scene) -> bool:
    """Return whether it is a drop-down's field in a main window, whose own Select All may take Ctrl+A from it."""
    surface = scene.surface_of(field)
    is_native = surface and surface.kind == "window" and not scene.in_document(field)
    return bool(is_native) and any(node.role == "combo" and overlaps(node, field) for node in scene.nodes)


def has_own_effect(gesture: Gesture, clicked: Node, before: Scene, now: Scene) -> bool:
    """Return whether a click has done all that it is for: a menu is open, a box is ticked, a field has the focus."""
    if gesture == "menu":
        return any(node.role == "menuitem" and node.in_tree and node.surface not in before.layout for node in now.nodes)
    if gesture != "click" or now.layout != before.layout or not (node := now.by_id.get(clicked.id)) or not node.in_tree:
        return False
    if node.role in ("checkbox", "radio"):
        return "checked" in node.states ^ clicked.states
    return node.role == "field" and "focused" in node.states - clicked.states and "suggests" not in node.states
