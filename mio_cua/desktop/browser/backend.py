"""The driver and the accessibility tree of browser tabs, which join a desktop as further windows."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.browser.input import TabInput
from mio_cua.desktop.browser.link import Refused
from mio_cua.desktop.browser.page_tree import PageTree
from mio_cua.desktop.browser.session import Blocked
from mio_cua.desktop.browser.tab import TAB
from mio_cua.desktop.browser.tabs import Tabs
from mio_cua.desktop.common.tree_access import MAX_TEXT_CHARS, FieldState, Hit, NotInBackground, Tree, TreeAccess
from mio_cua.desktop.protocols import CaptureError, Desktop, WindowChanged, WindowDriver
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Element, Window
from mio_cua.vision.images import Frame


def add_tabs(desktop: Desktop, scope: CancelScope, vet_file: Callable[[str], Path]) -> None:
    tabs = desktop.launcher.tabs = Tabs(scope, vet_file)
    desktop.drivers.append(TabDriver(tabs, desktop.drivers[0], scope))
    desktop.tree = cast(TreeAccess, _TreeRouter(desktop.tree, _TabTree(tabs)))
    desktop.on_close(tabs.close)


class TabDriver(WindowDriver):
    def __init__(self, tabs: Tabs, native: WindowDriver, scope: CancelScope) -> None:
        self._tabs, self._native, self._scope = tabs, native, scope
        self.background = TabInput(tabs.tab_of, scope, self.wait_idle)

    def owns(self, window: Window) -> bool:
        return window.id.startswith(TAB)

    def windows(self) -> list[Window]:
        return [window for tab in self._tabs.all() for window in tab.windows()]

    def on_screen(self, surfaces: Sequence[Window]) -> Sequence[Window]:
        """Return the windows of the tab's browser, unless the person is working in one of them."""
        browsers = {tab.session.link.pid for tab in self._tabs.all() if tab.id == surfaces[0].id}
        own = [window for window in self._native.windows() if window.pid in browsers]
        return () if any(window.active for window in own) else own

    def news(self) -> list[str]:
        return self._tabs.news()

    def capture(self, window: Window, attempts: int = 4) -> Frame:
        """Capture with retries: a page that is being replaced answers with errors for a moment."""
        tab = self._tabs.tab_of(window)
        try:
            return tab.capture(window)
        except WindowChanged:
            raise
        except ActionError as error:
            if attempts == 1 or not isinstance(error, Refused):
                raise CaptureError("{why}", why=error) from None
        self._scope.sleep(0.1)
        return self.capture(window, attempts - 1)

    def check_operable(self, window: Window) -> None:
        self._tabs.tab_of(window).session.attach()

    def answers(self, window: Window, timeout_s: float) -> bool:
        try:
            (session := self._tabs.tab_of(window).session).attach()
        except ActionError:
            return True  # an unreachable tab is not frozen, and sending input reports the real error
        reply = session.post("Page.getLayoutMetrics")
        with contextlib.suppress(ActionError):
            session.results([reply], timeout_s)
        return reply.done() or bool(session.dialog) or session.has_crashed or session.is_loading

    def wait_idle(self, window: Window, timeout_s: float) -> bool:
        answered = self.answers(window, timeout_s)
        with contextlib.suppress(ActionError):
            self._tabs.tab_of(window).await_load(timeout_s)
        return answered

    def activate(self, window: Window) -> None:
        """Leave the tab in the background, where it takes input as well."""

    def close_window(self, window: Window) -> None:
        if (tab := self._tabs.tab_of(window)).id == window.id:
            tab.close()
        elif sheet := tab.sheet:
            sheet.close()

    def is_off_limits(self, window: Window) -> bool:
        return False


class _TabTree(TreeAccess):
    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self._last: PageTree | None = None
        self._elements: Sequence[Element] = ()  # reused while a dialog blocks the page

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        return self._read(surfaces, out_of_view)

    def read_changed(self, surfaces: Sequence[Window], changed: Sequence[Box]) -> Tree:
        return self._read(surfaces, False, self._last, changed)

    def _read(self, surfaces: Sequence[Window], *options: Any) -> Tree:
        try:
            tab = self._tabs.tab_of(surfaces[0])
            page = self._page(PageTree(tab, *options))
        except ActionError as error:
            return Tree(problem=str(error))
        bar = Element(f"{tab.id}/toolbar", "toolbar", "", tab.toolbar.box, tab.id)
        own = [bar, *(replace(element, parent=bar.ref) for element in tab.toolbar.elements(tab.id))]
        if (sheet := tab.sheet) and tab.surface_of(sheet) in [surface.id for surface in surfaces]:
            own += sheet.elements(tab.surface_of(sheet))
        return replace(page, elements=[*own, *page.elements])

    def _page(self, reader: PageTree) -> Tree:
        with contextlib.suppress(Blocked):
            if not reader.tab.session.dialog:
                tree = reader.read()
                self._last, self._elements = reader, tree.elements
                return tree
        return Tree(self._elements if self._last and self._last.tab is reader.tab else ())

    def _ask(self, ref: str, method: str, **params: object) -> Any:
        if not self._last or ref not in self._last.nodes:
            raise NotInBackground
        process, backend_id = self._last.nodes[ref]
        return self._last.tab.session.call(method, process, backendNodeId=backend_id, **params)

    def _node(self, ref: str) -> Any:
        return self._ask(ref, "Accessibility.getPartialAXTree", fetchRelatives=False)["nodes"][0]

    def value(self, ref: str) -> str:
        node = self._node(ref)
        return str((node.get("value") or node.get("name", {})).get("value", ""))[:MAX_TEXT_CHARS]

    def reveal(self, ref: str) -> None:
        self._ask(ref, "DOM.scrollIntoViewIfNeeded")

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        with contextlib.suppress(Refused):
            return self._last.hit_test(ref, point) if self._last and ref in self._last.nodes else None
        return None

    def field_state(self, ref: str) -> FieldState | None:
        try:
            properties = self._node(ref).get("properties", ())
        except NotInBackground:  # a field of our own toolbar or dialog
            return None
        except (Blocked, Refused):
            return FieldState(focused=False)
        return FieldState(any(item["name"] == "focused" and item["value"]["value"] for item in properties))


@dataclass
class _TreeRouter:
    """Passes each TreeAccess call to the tree that owns its first argument, a ref or a list of surfaces."""

    native: TreeAccess
    tabs: TreeAccess

    def __getattr__(self, method: str) -> Callable[..., object]:
        def call(*args: Any, **kwargs: Any) -> object:
            target = args[0] if args and args[0] else ""
            is_tab = (target if isinstance(target, str) else target[0].id).startswith(TAB)
            return getattr(self.tabs if is_tab else self.native, method)(*args, **kwargs)

        return call
