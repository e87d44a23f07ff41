"""The person's desktop, with their browser's tabs as further windows."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord
from mio_cua.desktop.browser.input import TabInput
from mio_cua.desktop.browser.link import Refused
from mio_cua.desktop.browser.page_tree import PageTree
from mio_cua.desktop.browser.session import Blocked, Facts
from mio_cua.desktop.browser.tab import TAB, Tab
from mio_cua.desktop.browser.tabs import Tabs
from mio_cua.desktop.common.background import Background
from mio_cua.desktop.common.gestures import Direction
from mio_cua.desktop.common.tree_access import LONGEST_VALUE, FieldState, Hit, NotInBackground, Tree, TreeAccess
from mio_cua.desktop.protocols import CaptureError, Desktop, Monitor, WindowChanged
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Element, Window
from mio_cua.vision.images import Frame

_TRIES, _BETWEEN_S = 4, 0.1  # a page that is being replaced answers with errors for a moment


class WithTabs(Desktop):
    def __init__(self, native: Desktop, scope: CancelScope, vet_file: Callable[[str], Path]) -> None:
        self._native, self._scope = native, scope
        self._tabs = native.launcher.tabs = Tabs(scope, vet_file)
        self._input = TabInput(self._tabs.tab_of, scope, self.wait_idle)
        self.pointer, self.keyboard, self.background = native.pointer, native.keyboard, native.background
        self.launcher, self.workspaces, self.tree = native.launcher, native.workspaces, _Trees(native.tree, self._tabs)
        self.notes, self.hides_terminal, self.shared_as = native.notes, native.hides_terminal, native.shared_as
        self._exits = contextlib.ExitStack()
        self._exits.callback(native.close)
        self._exits.callback(self._tabs.close)

    def windows(self) -> list[Window]:
        return [*self._native.windows(), *(window for tab in self._tabs.all() for window in tab.windows())]

    def background_of(self, window: Window | None) -> Background:
        return self._input if window and window.id.startswith(TAB) else self.background

    def on_screen(self, surfaces: Sequence[Window]) -> Sequence[Window]:
        if not (surfaces and surfaces[0].id.startswith(TAB)):
            return surfaces
        browsers = {tab.session.link.pid for tab in self._tabs.all() if tab.id == surfaces[0].id}
        own = [window for window in self._native.windows() if window.pid in browsers]
        return () if any(window.active for window in own) else own

    def news(self) -> list[str]:
        return self._tabs.news()

    def capture(self, window: Window) -> Frame:
        if not window.id.startswith(TAB):
            return self._native.capture(window)
        for left in reversed(range(_TRIES)):
            tab = self._tabs.tab_of(window)
            try:
                return tab.capture(window)
            except WindowChanged:
                raise
            except ActionError as error:
                if not (left and isinstance(error, Refused)):
                    raise CaptureError("{why}", why=error) from None
            self._scope.sleep(_BETWEEN_S)
        raise AssertionError

    def check_operable(self, window: Window) -> None:
        self._tabs.tab_of(window).session.attach() if window.id.startswith(TAB) else self._native.check_operable(window)

    def answers(self, window: Window, timeout_s: float) -> bool:
        """A tab that can't be reached is not frozen; the input says what is wrong."""
        if not window.id.startswith(TAB):
            return self._native.answers(window, timeout_s)
        try:
            (session := self._tabs.tab_of(window).session).attach()
        except ActionError:
            return True
        asked = session.post("Page.getLayoutMetrics")
        with contextlib.suppress(ActionError):
            session.results([asked], timeout_s)
        return asked.done() or bool(session.dialog) or session.has_crashed or session.is_loading

    def wait_idle(self, window: Window, timeout_s: float) -> bool:
        if not window.id.startswith(TAB):
            return self._native.wait_idle(window, timeout_s)
        answered = self.answers(window, timeout_s)
        with contextlib.suppress(ActionError):
            self._tabs.tab_of(window).await_load(timeout_s)
        return answered

    def activate(self, window: Window) -> None:
        if not window.id.startswith(TAB):
            self._native.activate(window)

    def close_window(self, window: Window) -> None:
        if not window.id.startswith(TAB):
            self._native.close_window(window)
        elif (tab := self._tabs.tab_of(window)).id == window.id:
            tab.close()
        elif sheet := tab.sheet:
            sheet.close()

    def is_off_limits(self, window: Window) -> bool:
        return not window.id.startswith(TAB) and self._native.is_off_limits(window)

    def monitors(self) -> list[Monitor]:
        return self._native.monitors()

    def _hidden_windows(self) -> list[Window]:
        return self._native._hidden_windows()

    def is_global_shortcut(self, chord: Chord) -> bool:
        return self._native.is_global_shortcut(chord)

    def idle_s(self) -> float:
        return self._native.idle_s()

    def marker(self, point: Point) -> contextlib.AbstractContextManager[None]:
        return self._native.marker(point)

    def hide(self, window: Window) -> None:
        self._native.hide(window)

    def clipboard_get(self) -> str:
        return self._native.clipboard_get()

    def clipboard_set(self, text: str) -> None:
        self._native.clipboard_set(text)

    def watch_key(self, chord: Chord, pressed: Callable[[], None]) -> None:
        self._native.watch_key(chord, pressed)

    def ask(self, question: str, scope: CancelScope, timeout_s: float) -> bool | None:
        return self._native.ask(question, scope, timeout_s)

    def notify(self, title: str, message: str) -> bool:
        return self._native.notify(title, message)


class _Trees(TreeAccess):
    def __init__(self, native: TreeAccess, tabs: Tabs) -> None:
        self._native, self._tabs = native, tabs
        self._last: PageTree | None = None
        self._elements: Sequence[Element] = ()  # a page that is blocked stays as it was

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        if not (surfaces and surfaces[0].id.startswith(TAB)):
            return self._native.read(surfaces, out_of_view)
        return self._read(surfaces, lambda tab: PageTree(tab, out_of_view))

    def read_changed(self, surfaces: Sequence[Window], changed: Sequence[Box]) -> Tree:
        if not surfaces[0].id.startswith(TAB):
            return self._native.read_changed(surfaces, changed)
        return self._read(surfaces, lambda tab: PageTree(tab, False, self._last, changed))

    def _read(self, surfaces: Sequence[Window], reading_of: Callable[[Tab], PageTree]) -> Tree:
        try:
            tab = self._tabs.tab_of(surfaces[0])
            page = self._page(reading_of(tab))
        except ActionError as error:
            return Tree(problem=str(error))
        bar = Element(f"{tab.id}/toolbar", "toolbar", "", tab.toolbar.box, tab.id)
        own = [bar, *(replace(element, parent=bar.ref) for element in tab.toolbar.elements(tab.id))]
        if (sheet := tab.sheet) and tab.surface_of(sheet) in [surface.id for surface in surfaces]:
            own += sheet.elements(tab.surface_of(sheet))
        return replace(page, elements=[*own, *page.elements])

    def _page(self, reading: PageTree) -> Tree:
        with contextlib.suppress(Blocked):
            if not reading.tab.session.dialog:
                tree = reading.read()
                self._last, self._elements = reading, tree.elements
                return tree
        return Tree(self._elements if self._last and self._last.tab is reading.tab else ())

    def _ask(self, ref: str, method: str, **params: object) -> Facts:
        if not self._last or ref not in self._last.nodes:
            raise NotInBackground
        process, backend_id = self._last.nodes[ref]
        answer: Facts = self._last.tab.session.call(method, process, backendNodeId=backend_id, **params)
        return answer

    def value(self, ref: str) -> str:
        if not ref.startswith(TAB):
            return self._native.value(ref)
        [node, *_] = self._ask(ref, "Accessibility.getPartialAXTree", fetchRelatives=False)["nodes"]
        return str((node.get("value") or node.get("name", {})).get("value", ""))[:LONGEST_VALUE]

    def reveal(self, ref: str) -> None:
        if ref.startswith(TAB):
            self._ask(ref, "DOM.scrollIntoViewIfNeeded")
        else:
            self._native.reveal(ref)

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        if not ref.startswith(TAB):
            return self._native.hit_test(ref, point)
        with contextlib.suppress(Refused):
            return self._last.hit_test(ref, point) if self._last and ref in self._last.nodes else None
        return None

    def field_state(self, ref: str) -> FieldState | None:
        if not ref.startswith(TAB):
            return self._native.field_state(ref)
        try:
            [node, *_] = self._ask(ref, "Accessibility.getPartialAXTree", fetchRelatives=False)["nodes"]
        except NotInBackground:  # a field of our own toolbar or dialog
            return None
        except (Blocked, Refused):
            return FieldState(focused=False)
        return FieldState(any(p["name"] == "focused" and p["value"]["value"] for p in node.get("properties", ())))

    def select_text(self, ref: str, whole: bool) -> bool:
        return not ref.startswith(TAB) and self._native.select_text(ref, whole)

    def replace_text(self, ref: str, start: int, end: int, text: str) -> bool:
        return not ref.startswith(TAB) and self._native.replace_text(ref, start, end, text)

    def problem(self) -> str:
        return self._native.problem()

    def invoke(self, ref: str) -> None:
        self._native.invoke(ref)

    def insert_text(self, ref: str, text: str, replace: bool) -> None:
        self._native.insert_text(ref, text, replace)

    def scroll(self, ref: str, direction: Direction, notches: int) -> None:
        self._native.scroll(ref, direction, notches)
