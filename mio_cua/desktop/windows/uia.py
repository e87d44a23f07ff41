"""UI Automation, in the worker process. One cache request brings a window's visible tree in a single call."""

import importlib
import sys
from collections import OrderedDict
from typing import Any

from mio_cua.desktop.common.tree_access import LONGEST_VALUE, MOST_OBJECTS, Hit, Tree
from mio_cua.desktop.common.tree_shape import Branch, shape
from mio_cua.desktop.common.worker import serve
from mio_cua.desktop.common.worker_tree import HIT, TREE, WINDOWS
from mio_cua.desktop.windows.handles import see_physical_pixels, whole_characters
from mio_cua.desktop.windows.uia_constants import OWN_WINDOW, ROLES, Constant, Control, Pattern, Property
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, MAX_VALUE_CHARS, SCROLLERS, Element, Role, State, Window

_TIMEOUT_MS = 2000
_LINES_A_NOTCH = 3
_TALLEST_FIELD = 64  # UIA doesn't say whether an edit control has one line


class Automation:
    """`client` is the type library's module. An action answers False where the element doesn't offer it."""

    def __init__(self, client: Any, automation: Any) -> None:
        self._client, self._automation = client, automation
        automation.AutoSetFocus = False  # or each pattern call would take the focus
        automation.ConnectionTimeout = automation.TransactionTimeout = _TIMEOUT_MS
        on_screen = automation.CreatePropertyCondition(Property.IsOffscreen.value, False)
        self._requests = {
            False: self._request(automation.CreateAndCondition(automation.ControlViewCondition, on_screen)),
            True: self._request(automation.ControlViewCondition),
        }
        self._known: OrderedDict[str, Any] = OrderedDict()
        self._seen: set[str] = set()
        self._paths: dict[str, tuple[Element, ...]] = {}  # of the last read: each element, and those that hold it

    def _request(self, condition: Any) -> Any:
        request = self._automation.CreateCacheRequest()
        request.TreeScope, request.TreeFilter = Constant.TreeScope_Subtree.value, condition
        for fact in Property:
            request.AddProperty(fact.value)
        return request

    def ready(self) -> bool:
        return True

    def read(self, surfaces: list[Any], out_of_view: bool) -> Any:
        windows = WINDOWS.validate_python(surfaces)
        self._seen, self._paths, elements = set(), {}, []
        # Topmost first: a dialog or a menu stands in its owner's tree as well, and is read only once.
        for window in reversed(windows):
            try:
                top = self._automation.ElementFromHandleBuildCache(int(window.id, 16), self._requests[out_of_view])
            except Exception:  # a COMError: a menu that has just closed must not cost the rest of the tree
                continue
            if top and (branch := self._branch(top, window, window.box, windows, out_of_view)):
                elements += shape(branch)
                self._note_paths(branch, ())
        while len(self._known) > 2 * MOST_OBJECTS:
            self._known.popitem(last=False)
        return TREE.dump_python(Tree(elements, len(self._seen) > MOST_OBJECTS), mode="json")

    def _branch(self, node: Any, surface: Window, view: Box, windows: list[Window], out_of_view: bool) -> Branch | None:
        facts = {fact: node.GetCachedPropertyValue(fact.value) for fact in Property}
        box = Box(*map(round, facts[Property.BoundingRectangle] or (0, 0, 0, 0)))
        ref = "uia:" + ".".join(map(str, facts[Property.RuntimeId] or (surface.id, *box)))
        ref += f"{OWN_WINDOW}{hwnd}" if (hwnd := facts[Property.NativeWindowHandle]) else ""
        control = facts[Property.ControlType]
        if ref in self._seen or len(self._seen) > MOST_OBJECTS or control == Control.ScrollBar:
            return None
        self._seen.add(ref)
        self._known[ref] = node
        self._known.move_to_end(ref)
        if control in (Control.Menu, Control.MenuItem, Control.List):  # drawn in a popup whose own tree is empty
            popups = [
                w for w in windows if w.kind == "popup" and box.share_in(w.box) > 0.9 and w.box.share_in(box) > 0.02
            ]
            surface, view = (popups[-1], popups[-1].box) if popups else (surface, view)
        in_view = not facts[Property.IsOffscreen] and min(box.clip(view)[2:]) > 1
        role: Role = _role(facts, box) if in_view or out_of_view else ""
        name = str(facts[Property.Name] or "").strip()
        value = self._value(node, role, facts) if in_view else None
        element = Element(
            ref, role, name, box.clip(view) if in_view else box, surface.id, None, value, _states(facts, role, in_view)
        )
        view = element.box if role in SCROLLERS and in_view else view
        found = node.GetCachedChildren()  # NULL, not empty, where there are none
        nodes = [found.GetElement(index) for index in range(found.Length)] if found else []
        children = [self._branch(child, surface, view, windows, out_of_view) for child in nodes]
        selectable = bool(facts[Property.IsSelectionItemPatternAvailable])
        return Branch(element, [child for child in children if child], selectable, control == Control.Menu)

    def _note_paths(self, branch: Branch, holders: tuple[Element, ...]) -> None:
        path = self._paths[branch.element.ref] = (branch.element, *holders)
        for child in branch.children:
            self._note_paths(child, path)

    def hit_test(self, ref: str, point: list[int]) -> Any:
        """Only a hit on an element of the last read counts: another window may be on top, or a provider may stop at
        its own pane."""
        hit = self._automation.ElementFromPoint(self._client.tagPOINT(*point))
        id_ = "uia:" + ".".join(map(str, hit.GetRuntimeId() or ())) if hit else ""
        path = next((path for known, path in self._paths.items() if known.partition(OWN_WINDOW)[0] == id_), None)
        ancestors = frozenset(holder.ref for holder in self._paths.get(ref, ())[1:])
        if not path or ref not in self._paths or path[0].ref in ancestors or path[0].role in ("", *CONTAINERS):
            return None
        return HIT.dump_python(Hit(path, ancestors), mode="json")

    def field_state(self, ref: str) -> tuple[bool, int | None] | None:
        if not (node := self._known.get(ref)):
            return None
        value = None if node.CurrentIsPassword else self._pattern(node, Pattern.Value)
        return bool(node.CurrentHasKeyboardFocus), len(_lines(value.CurrentValue)) if value else None

    def _value(self, node: Any, role: Role, facts: dict[Property, Any]) -> str | None:
        if role in ("slider", "progress") and facts[Property.IsRangeValuePatternAvailable]:
            return f"{facts[Property.RangeValueValue]:g}"
        if role not in ("field", "textarea", "combo"):
            return None
        if facts[Property.IsValuePatternAvailable]:
            return _lines(facts[Property.ValueValue])[:MAX_VALUE_CHARS]
        try:
            return self._document_text(node, MAX_VALUE_CHARS) if facts[Property.IsTextPatternAvailable] else None
        except Exception:  # a COMError: it has gone, and the rest of the tree stands
            return None

    def _document_text(self, node: Any, limit: int) -> str | None:
        text = self._pattern(node, Pattern.Text)
        return _lines(text.DocumentRange.GetText(limit)) if text else None

    def _pattern(self, node: Any, pattern: Pattern) -> Any:
        found = node.GetCurrentPattern(pattern.value) if node else None
        return found.QueryInterface(getattr(self._client, f"IUIAutomation{pattern.name}Pattern")) if found else None

    def value(self, ref: str) -> str | bool:
        node = self._known.get(ref)
        if (text := self._document_text(node, LONGEST_VALUE)) is not None:
            return text
        return _lines(value.CurrentValue) if (value := self._pattern(node, Pattern.Value)) else False

    def invoke(self, ref: str) -> bool:
        """What a single click does: it selects an item, where Invoke would open it."""
        node = self._known.get(ref)
        if toggle := self._pattern(node, Pattern.Toggle):
            toggle.Toggle()
        elif item := self._pattern(node, Pattern.SelectionItem):
            item.Select()
        elif button := self._pattern(node, Pattern.Invoke):
            button.Invoke()
        elif folding := self._pattern(node, Pattern.ExpandCollapse):
            state = folding.CurrentExpandCollapseState
            if state == Constant.ExpandCollapseState_LeafNode:
                return False
            (folding.Collapse if state == Constant.ExpandCollapseState_Expanded else folding.Expand)()
        else:
            return False
        return True

    def insert_text(self, ref: str, text: str, replace: bool) -> bool:
        """UIA can only set a whole value, which would strip a document's formatting and lose a password's text."""
        node: Any = self._known.get(ref)
        if not (value := self._pattern(node, Pattern.Value)) or value.CurrentIsReadOnly:
            return False
        if not replace:
            old = "" if node.CurrentIsPassword else str(value.CurrentValue or "")
            if node.CurrentIsPassword or (old and node.CurrentControlType == Control.Document):
                return False
            text = old + text
        value.SetValue(text)
        return True

    def scroll(self, ref: str, direction: str, notches: int) -> bool:
        if not (pane := self._pattern(self._known.get(ref), Pattern.Scroll)):
            return False
        vertical = direction in ("up", "down")
        if not (pane.CurrentVerticallyScrollable if vertical else pane.CurrentHorizontallyScrollable):
            return False
        back, still = direction in ("up", "left"), Constant.ScrollAmount_NoAmount.value
        step = (Constant.ScrollAmount_SmallDecrement if back else Constant.ScrollAmount_SmallIncrement).value
        for _ in range(notches * _LINES_A_NOTCH):
            pane.Scroll(*((still, step) if vertical else (step, still)))
        return True

    def reveal(self, ref: str) -> bool:
        if item := self._pattern(self._known.get(ref), Pattern.ScrollItem):
            item.ScrollIntoView()
        return bool(item)


def _lines(text: Any) -> str:
    return whole_characters(str(text or "")).replace("\r\n", "\n").replace("\r", "\n")


def _is_editable(facts: dict[Property, Any]) -> bool:
    if facts[Property.IsValuePatternAvailable]:
        return not facts[Property.ValueIsReadOnly]
    return bool(facts[Property.IsTextPatternAvailable] and facts[Property.IsKeyboardFocusable])


def _role(facts: dict[Property, Any], box: Box) -> Role:
    role = ROLES.get(facts[Property.ControlType], "")
    if facts[Property.IsPassword]:
        return "password"
    if (role == "document" and _is_editable(facts)) or (role == "field" and box.height > _TALLEST_FIELD):
        return "textarea"
    if role == "button" and facts[Property.IsTogglePatternAvailable]:
        return "toggle"
    if role == "item" and not (facts[Property.IsSelectionItemPatternAvailable] or facts[Property.IsKeyboardFocusable]):
        return "text"
    return role or ("pane" if facts[Property.IsScrollPatternAvailable] else "")


def _states(facts: dict[Property, Any], role: Role, in_view: bool) -> frozenset[State]:
    # A pattern's properties have default values where the pattern is missing: ToggleState's is "indeterminate".
    toggled = facts[Property.ToggleToggleState] if facts[Property.IsTogglePatternAvailable] else None
    selected = facts[Property.IsSelectionItemPatternAvailable] and facts[Property.SelectionItemIsSelected]
    folds = facts[Property.IsExpandCollapsePatternAvailable]
    states: dict[State, object] = {
        "focused": facts[Property.HasKeyboardFocus],
        "checked": toggled == Constant.ToggleState_On or (role == "radio" and selected),
        "mixed": toggled == Constant.ToggleState_Indeterminate,
        "checkable": toggled is not None and role in ("menuitem", "item", "cell"),
        "selected": selected and role != "radio",
        "expanded": folds
        and facts[Property.ExpandCollapseExpandCollapseState] == Constant.ExpandCollapseState_Expanded,
        "disabled": not facts[Property.IsEnabled] and role not in ("text", "image"),
        "readonly": role in ("field", "textarea") and not _is_editable(facts),
        "offscreen": not in_view,
    }
    return frozenset(state for state, holds in states.items() if holds)


def _connect() -> Automation:
    see_physical_pixels()
    sys.coinit_flags = 0  # type: ignore[attr-defined]  # multithreaded, as UIA asks of a client with no window
    com = importlib.import_module("comtypes.client")
    client = com.GetModule("UIAutomationCore.dll")
    return Automation(client, com.CreateObject(client.CUIAutomation8, interface=client.IUIAutomation2))


if __name__ == "__main__":
    serve(_connect)
