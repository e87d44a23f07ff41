"""Text that was typed and read back, and that its field may yet change as it commits it."""

from dataclasses import dataclass

from mio_cua.scene.graph import Node, Scene


@dataclass(frozen=True)
class PendingEntry:
    field: Node  # as it was read back
    old: str  # its value before
    caret: int
    is_aimed: bool  # the call named the field
    before: Scene  # from before its first key; a node that is newer may be a suggestion
