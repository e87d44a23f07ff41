"""What a backend's accessibility tree provides. Worker processes import it, so it loads nothing heavy."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Direction
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Element, Window

MOST_OBJECTS = 2500  # in one read of a tree
LONGEST_VALUE = 4_000_000  # characters, of an element's whole text


class NotInBackground(ActionError):
    def __init__(self, why: str = "") -> None:
        why = why or tr("this control doesn't accept it")
        super().__init__("This can't be done in the background: {why}.", "Use --input auto.", why=why)


@dataclass(frozen=True)
class Tree:
    elements: Sequence[Element] = ()
    truncated: bool = False
    problem: str = ""  # why there is no tree, or a poorer one
    much_out_of_view: bool = False
    some_out_of_view: bool = False


class Hit(NamedTuple):
    """The answer to a hit test for one target."""

    path: Sequence[Element]  # the object on top at the point, and those that hold it, innermost first
    ancestors: frozenset[str]  # the refs of the objects that hold the target


class FieldState(NamedTuple):
    focused: bool
    length: int | None = None  # of its text, where that tells whether the application has taken each key


class TreeAccess(ABC):
    """An application's controls: reading them, and acting on them without the pointer or the focus."""

    @abstractmethod
    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        """The visible elements. With `out_of_view`, also those scrolled away, in the state "offscreen"."""

    def read_changed(self, surfaces: Sequence[Window], changed: Sequence[Box]) -> Tree:
        """As read(), when the surfaces are those of the last read and their pixels differ only in `changed`."""
        return self.read(surfaces)

    @abstractmethod
    def problem(self) -> str:
        """Why applications here may give no tree; empty when all is well."""

    @abstractmethod
    def value(self, ref: str) -> str:
        """An element's whole text."""

    @abstractmethod
    def invoke(self, ref: str) -> None:
        """An element's default action."""

    @abstractmethod
    def insert_text(self, ref: str, text: str, replace: bool) -> None: ...

    def scroll(self, ref: str, direction: Direction, notches: int) -> None:
        raise NotInBackground

    def reveal(self, ref: str) -> None:
        """Scrolls an element into view."""
        raise NotInBackground

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        """What lies on top at a point of this element; None where the toolkit can't tell."""
        return None

    def field_state(self, ref: str) -> FieldState | None:
        """Asks about one text field, fast enough to do between two keys; None where that can't be done."""
        return None

    def select_text(self, ref: str, whole: bool) -> bool:
        """Selects an element's whole text, or else puts the caret at its end. Returns whether that is known to hold."""
        return False

    def replace_text(self, ref: str, start: int, end: int, text: str) -> bool:
        """Replaces these characters of an element's value, past any autocorrect. Returns whether it is offered."""
        return False
