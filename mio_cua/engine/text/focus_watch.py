"""Ends typing when the focus leaves its field, so that no key presses a button or answers a dialog."""

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import normalize
from mio_cua.desktop.common.gestures import CATCH_UP_S
from mio_cua.desktop.common.tree_access import FieldState
from mio_cua.engine.tool import ToolContext
from mio_cua.engine.widget_quirks import is_part_beside, overlaps
from mio_cua.perception.settling import differences
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import ICON, PARAGRAPH, ROW_PARTS, TEXT_INPUTS, Node, Scene
from mio_cua.scene.text import describe, describe_window

_PRESSING_KEYS = " \n\t"
_PAINT_S = 0.04
_MIN_DIALOG_HEIGHT = 48  # pixels at scale 1


class FocusWatch:
    """Watches one run of text with no Tab or Enter that moves the focus. `field` is where it goes, if known."""

    def __init__(self, ctx: ToolContext, field: Node | None, text: str) -> None:
        self._ctx = ctx
        self._text = normalize(text)
        self._start = ctx.scene
        self._capture = ctx.observation.capture
        self._layout = ctx.scene.layout
        self._follow(field)

    def _follow(self, field: Node | None) -> None:
        reports_focus = field and field.ref and "focused" in field.states and field.role != "terminal"
        self._field = field if reports_focus else None
        state = self._state()
        self._polls_focus = bool(state and state.focused)
        self._length = state and state.length
        self._unechoed = 0
        self._echo_timeout_s = TIMEOUTS.key_echo

    def note_inserted(self) -> None:
        """Note that the field has grown by other means than keys."""
        self._follow(self._field)

    def _state(self) -> FieldState | None:
        return self._ctx.desktop.tree.field_state(self._field.ref or "") if self._field else None

    def before_key(self, char: str) -> None:
        """Raise ActionError if the key would go elsewhere."""
        if char in _PRESSING_KEYS and self._unechoed:
            self._catch_up()
        if self._polls_focus and not ((state := self._state()) and state.focused):
            self._observe_and_check()
        self._unechoed += 1

    def _catch_up(self) -> None:
        """Wait until the application has handled the keys so far, and shown any dialog that they opened."""
        ctx = self._ctx
        surface = ctx.guard.focus_tracker.surface(ctx.scene)
        echoes = self._polls_focus and self._length is not None
        is_current = self._await_echo() if echoes else self._polls_focus and ctx.capabilities.synchronous
        if not ctx.capabilities.synchronous and (not echoes or (self._field and ctx.scene.in_document(self._field))):
            ctx.desktop.wait_idle(surface, CATCH_UP_S)  # a page's dialog is made by another process than its text
        if not (echoes or is_current):
            ctx.scope.sleep(_PAINT_S)
        self._unechoed = 0
        capture = ctx.observer.listing() if is_current else ctx.observer.capture()
        if Scene(surfaces=capture.surfaces).layout != self._layout:
            self._observe_and_check()
        elif not is_current:
            tall = [box for box in differences(self._capture, capture) if box.height >= _MIN_DIALOG_HEIGHT * ctx.scale]
            self._capture = capture
            if tall:
                self._observe_and_check(Box.around(tall))

    def _await_echo(self) -> bool:
        """Wait until the field's length reflects every key, and return whether it does."""
        expected = (self._length or 0) + self._unechoed, self._unechoed  # the first key may replace a selection

        def has_echoed() -> bool:
            state = self._state()
            self._length = state.length if state and state.length is not None else self._length
            return not (state and state.focused) or self._length in expected

        if not (echoed := self._ctx.scope.until(has_echoed, self._echo_timeout_s, 0.003)):
            self._echo_timeout_s = 3 * _PAINT_S  # a mask, a limit or rich text: its length doesn't follow the keys
        return echoed

    def _observe_and_check(self, changed: Box | None = None) -> None:
        self._ctx.observer.refresh_uncached()
        self.check(changed)

    def check(self, changed: Box | None = None) -> None:
        """Check the latest observation. With no tree, a dialog that is drawn in the window is known by its buttons."""
        scene, start, field = self._ctx.scene, self._start, self._field
        self._layout = scene.layout
        if dialogs := [s for s in scene.surfaces if s.kind == "dialog" and s.id not in start.layout]:
            raise ActionError("{what} came up, so typing ended.", what=describe_window(dialogs[-1]))
        if field:
            self._check_focus(field, scene)
            return
        known = {node.text for node in start.nodes}
        for node in scene.nodes:
            is_new = node.role == "button" and ICON not in node.states and node.text not in known
            may_be_pressed = "focused" in node.states if node.ref else changed and changed.contains(node.box.center)
            in_dialog = node.region == "dialog" or may_be_pressed
            if is_new and in_dialog and normalize(node.text) not in self._text:
                raise ActionError("{what} came up, so typing ended.", what=describe(node))

    def _check_focus(self, field: Node, scene: Scene) -> None:
        # An editor that has closed may still be reported as focused, beside the one that the keys have opened.
        for node in scene.nodes:
            was = self._start.by_id.get(node.id)
            if {"focused", PARAGRAPH} <= node.states and not (was and "focused" in was.states):
                self._follow(node)
                return
        focus = scene.focused
        if focus and focus.role in TEXT_INPUTS:
            same_place = overlaps(focus, field)  # it was rebuilt
            if focus.id == field.id or same_place or is_part_beside(field, focus):
                self._follow(focus)
                return
        # While its list of suggestions is open, a field may report the highlighted one as focused.
        on_suggestion = focus and focus.role in ROW_PARTS | {"menuitem"} and focus.id not in self._start.by_id
        # With no focus at all, the window has lost it; real keys then stop by themselves.
        if (focus and not on_suggestion) or field.id not in scene.by_id:
            window = describe_window(scene.surfaces[-1]) if scene.surfaces else "-"
            to = describe(focus) if focus else window
            raise ActionError("The focus left {field} for {place}, so typing ended.", field=describe(field), place=to)
        self._polls_focus = False
