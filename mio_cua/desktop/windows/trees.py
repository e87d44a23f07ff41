"""Uses UI Automation where it answers, else the classic child windows."""

from collections.abc import Callable, Mapping, Sequence

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Direction
from mio_cua.desktop.common.tree_access import FieldState, Hit, Tree, TreeAccess
from mio_cua.desktop.common.worker_tree import WorkerTree
from mio_cua.desktop.windows.classic import PREFIX, ClassicTree
from mio_cua.desktop.windows.uia_constants import OWN_WINDOW
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window


class Trees(TreeAccess):
    def __init__(self, env: Mapping[str, str], scope: CancelScope) -> None:
        self._automation = WorkerTree("mio_cua.desktop.windows.uia", env, scope)
        self.classic = ClassicTree()

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        tree = self._automation.read(surfaces, out_of_view)
        if tree.elements or not (classic := self.classic.read(surfaces)).elements:
            return tree
        return Tree(classic.elements, classic.truncated, tr("UI Automation gave nothing, so this is the classic tree"))

    def problem(self) -> str:
        return self._automation.problem()

    def _tree_of(self, ref: str) -> TreeAccess:
        return self.classic if ref.startswith(PREFIX) else self._automation

    def value(self, ref: str) -> str:
        return self._tree_of(ref).value(ref)

    def invoke(self, ref: str) -> None:
        self._act(ref, lambda tree, handle: tree.invoke(handle))

    def insert_text(self, ref: str, text: str, replace: bool) -> None:
        self._act(ref, lambda tree, handle: tree.insert_text(handle, text, replace))
        if hwnd := ref.partition(OWN_WINDOW)[2]:
            self.classic.written_in = int(hwnd)

    def insert_at_caret(self, ref: str, text: str) -> bool:
        """UI Automation can only replace a whole value, so this takes a control with a window of its own."""
        hwnd = ref.removeprefix(PREFIX) if ref.startswith(PREFIX) else ref.partition(OWN_WINDOW)[2]
        return bool(hwnd) and self.classic.insert_at_caret(PREFIX + hwnd, text)

    def scroll(self, ref: str, direction: Direction, notches: int) -> None:
        self._act(ref, lambda tree, handle: tree.scroll(handle, direction, notches))

    def reveal(self, ref: str) -> None:
        self._tree_of(ref).reveal(ref)

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        return self._tree_of(ref).hit_test(ref, point)

    def field_state(self, ref: str) -> FieldState | None:
        return self._tree_of(ref).field_state(ref)

    def _act(self, ref: str, action: Callable[[TreeAccess, str], None]) -> None:
        """Try a pattern; then, only if nothing was sent, a message to the control's own window."""
        try:
            action(self._tree_of(ref), ref)
        except ActionError as error:
            _, has_window, hwnd = ref.partition(OWN_WINDOW)
            if isinstance(error, PartialInputError) or not has_window:
                raise
            action(self.classic, PREFIX + hwnd)

    def close(self) -> None:
        self._automation.close()
