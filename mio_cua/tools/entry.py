"""Text that was typed and read back, and that its field may yet change as it commits it."""

from collections.abc import Set
from dataclasses import dataclass

from mio_cua.scene.graph import Node


@dataclass(frozen=True)
class Entry:
    field: Node  # as it was read back
    old: str  # its value before
    caret: int
    is_aimed: bool  # the call named the field
    known_ids: Set[int]  # the nodes that were there before it; a new one may be a suggestion
