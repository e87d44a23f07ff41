"""Turns a toolkit's objects into elements: one for each thing that a person sees, and none for scaffolding."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, PARAGRAPH, PICTURES, ROW_PARTS, SCROLLERS, STATIC, TEXT_INPUTS, Element

_FACE = STATIC | PICTURES  # what a control is drawn with
_WRAPPERS = ROW_PARTS | STATIC
_PANES = {*SCROLLERS, "textarea", "display", "terminal", "canvas", "menubar"}
_BUTTONS = {"button", "toggle", "radio"}
_MAX_BARE_AREA = 200 * 200  # a larger one is a backdrop
_MAX_CAPTION = 80
_MIN_ROW_HEIGHT = 10  # pixels
_MAX_STRIP = 32  # pixels: a canvas that is no thicker is a ruler or a grip, and an empty list a row of swatches
_MAX_CLAUSE = 40
# What follows the name in "Move Tool: Move layers", "Select (S)", "Quick Mask  Shift+Q" and "Rotation. Also by wheel".
_EXPLANATION = re.compile(r"(?<=\S)(?:\n|: | \(|  |(?<!\.)\.(?: |$)).*", re.DOTALL)


@dataclass(frozen=True)
class Branch:
    """A toolkit's object in the scene's terms. Its role is empty if it is only scaffolding."""

    element: Element
    children: Sequence["Branch"] = ()
    selectable: bool = False
    is_menu: bool = False
    takes_clicks: bool = False


def is_bare(role: str, name: str, box: Box) -> bool:
    """Return whether it counts as a control if it takes clicks, as a page's scripted icon or swatch does."""
    return (not role or (role == "image" and not name)) and box.area <= _MAX_BARE_AREA


def without_markup(tooltip: str) -> str:
    """Return a tooltip as plain text. Qt's may be HTML."""
    if tooltip.lstrip().startswith("<"):
        lines = re.sub(r"</p>|<br ?/?>", "\n", tooltip)
        tooltip = html.unescape(re.sub(r"(?s)<head>.*?</head>|<[^<>]*>", "", lines))
    return tooltip.strip()


def name_in(tooltip: str) -> str:
    """Return the name with which a tooltip starts, without its shortcut or explanation."""
    name = _EXPLANATION.sub("", tooltip)
    clause, _, rest = name.partition(", ")
    return (clause if len(name) > _MAX_CLAUSE and " and " not in rest else name).strip()


def _named(element: Element, *captions: str) -> Element:
    name = element.name or next(filter(None, captions), "") or name_in(element.tooltip)
    return element if name == element.name else replace(element, name=name)


def shape(branch: Branch) -> list[Element]:
    """Return the elements of a subtree. Those with no parent yet belong to the branch's container."""
    element, role = branch.element, branch.element.role
    inner = [part for child in branch.children for part in shape(child)]
    if branch.is_menu:  # the items that don't fit in its popup are not drawn beside it
        inner = [part for part in inner if part.surface != element.surface] or inner
    if branch.takes_clicks and is_bare(role, element.name, element.box) and (control := _control(element, inner)):
        return [control]
    if not role:
        return inner
    if role in CONTAINERS:
        return _container(element, inner)
    offscreen = "offscreen" in element.states
    own = [p for p in inner if p.surface == element.surface and (offscreen or p.box.share_in(element.box) > 0.5)]
    outside = [part for part in inner if part not in own]
    if role in TEXT_INPUTS or role == "display":
        own = [replace(p, states=p.states | {PARAGRAPH}) if p.role == "textarea" else p for p in own]
        return [_named(element), *(part for part in own if part.role not in _FACE), *outside]
    if role == "combo":
        return [_named(_combo(element, own)), *(part for part in own if part.role == "field"), *outside]
    if role == "canvas":
        is_strip = min(element.box.width, element.box.height) <= _MAX_STRIP and not (element.name or offscreen)
        return inner if is_strip else [element, *_adopted(element, inner)]
    if role == "image" and own:
        return [element, *inner] if branch.selectable else inner
    if role == "item" and not offscreen and (rows := _nested_rows(element, own)):
        return _branch_of_rows(branch, inner, rows)
    rest = [part for part in own if part.role not in _FACE]
    words = " ".join(dict.fromkeys(part.name for part in own if part.role in STATIC and part.name))
    if role in _WRAPPERS and rest and not (role == "item" and branch.selectable):
        return [replace(part, states=part.states | (element.states & {"selected"})) for part in inner]
    element = _named(element, words, *(part.name for part in own))
    if not element.name and (role in _WRAPPERS or role in ("image", "header")):
        return [*rest, *outside]
    return [element, *rest, *outside]


def _nested_rows(item: Element, parts: list[Element]) -> list[Element]:
    """Return the rows that a tree's item holds under its own, or in place of it."""
    return [part for part in parts if part.role == "item" and part.box.width > item.box.width / 2]


def _branch_of_rows(branch: Branch, inner: list[Element], rows: list[Element]) -> list[Element]:
    """Cut an item whose box spans its children's rows to its own row, or drop it if it has none."""
    item, first = branch.element, min(rows, key=lambda row: row.box.top)
    row = Box.from_edges(*item.box.corner, item.box.right, first.box.top)
    face = [part for part in inner if part.role in _FACE and part.box.share_in(row) > 0.5]
    name = item.name or " ".join(part.name for part in face if part.name)
    if row.height < _MIN_ROW_HEIGHT or not name:
        opened = item.states & {"expanded"}
        return [replace(part, states=part.states | opened) if part is first else part for part in inner]
    return [replace(item, name=name, box=row), *(part for part in inner if part not in face)]


def _control(bare: Element, inner: list[Element]) -> Element | None:
    """Make a control of a bare element, unless it holds several texts: a click could mean any of them."""
    if not inner:
        return replace(bare, role="button")
    (text, *others) = inner
    if others or text.role != "text" or len(text.name) > _MAX_CAPTION:
        return None
    is_inline = bare.box.share_in(text.box.grown(1, 1)) == 1
    return replace(bare, role="link" if is_inline else "button", name=text.name)


def _container(element: Element, inner: list[Element]) -> list[Element]:
    top = [part for part in inner if part.parent is None]
    if any(part.role in _PANES and element.box.share_in(part.box) > 0.7 for part in top):
        return inner
    if element.role == "statusbar" and element.name and not inner:
        return [replace(element, role="text")]
    if not inner and element.role not in SCROLLERS:
        return []
    if _is_only_layout(element, inner):
        return inner
    name = "" if element.role == "statusbar" else element.name
    return [replace(element, name=name), *_adopted(element, _below_headers(inner))]


def _is_only_layout(container: Element, inner: list[Element]) -> bool:
    if container.role == "toolbar":
        return len(inner) == 1 and container.name in ("", inner[0].name)
    if container.name or container.role not in ("table", "pane"):
        return False
    if not inner:
        return container.box.height <= _MAX_STRIP
    is_strip = min(container.box.width, container.box.height) <= _MAX_STRIP
    return container.role == "table" and is_strip and all(part.role in _BUTTONS for part in inner)


def _adopted(parent: Element, parts: list[Element]) -> list[Element]:
    return [part if part.parent else replace(part, parent=parent.ref) for part in parts]


def _below_headers(parts: list[Element]) -> list[Element]:
    """Clip cells that have scrolled under a column header, where a click would hit the header."""
    headers = [part.box for part in parts if part.role == "header" and "offscreen" not in part.states]
    clear = []
    for part in parts:
        box = part.box
        over = [header.bottom for header in headers if header.clip(box).width > 4 and header.clip(box).height > 2]
        if part.role == "cell" and over:
            box = Box.from_edges(box.left, max(over), box.right, box.bottom)
        if box is part.box or box.height > 4:
            clear.append(replace(part, box=box))
    return clear


def _combo(element: Element, parts: list[Element]) -> Element:
    """Set a drop-down's value. Some toolkits give the chosen option as its name."""
    value = element.value or next((part.value or part.name for part in parts if part.role in ("field", "text")), None)
    if value is None or value == element.name:
        return replace(element, name="", value=element.name)
    return replace(element, value=value)
