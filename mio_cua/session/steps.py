"""A step that was performed, as the verifier of success sees it."""

from dataclasses import dataclass

from mio_cua.engine.calls import Receipt
from mio_cua.engine.spec import Intent
from mio_cua.engine.tool import Tool
from mio_cua.scene.graph import Node, Scene
from mio_cua.tools.keyboard import Type


@dataclass(frozen=True)
class PerformedStep:
    """A step that was not refused, with the scenes around it."""

    number: int
    tool: Tool  # with its variables filled in
    receipt: Receipt
    before: Scene
    after: Scene

    @property
    def node(self) -> Node | None:
        """The node that it was aimed at. A written step may have waited for it, so either scene may have it."""
        id_ = self.receipt.node_id or 0
        return self.before.by_id.get(id_) or self.after.by_id.get(id_)

    @property
    def in_dialog(self) -> bool:
        """Whether its input went to a dialog."""
        dialogs = [surface for surface in self.before.surfaces if surface.kind == "dialog"]
        if self.node and self.node.surface in {
            surface.id for surface in self.before.surfaces if surface.kind != "popup"
        }:
            return self.node.surface in {dialog.id for dialog in dialogs}
        return any(dialog.modal or dialog.active for dialog in dialogs)

    @property
    def intent(self) -> Intent:
        return self.tool.intent(self.node, self.in_dialog)

    @property
    def commits(self) -> bool:
        """Whether it may have set work going."""
        typed_enter = isinstance(self.tool, Type) and "\n" in self.tool.text
        return typed_enter or self.intent in ("commit", "save", "acknowledge")

    @property
    def changes(self) -> bool:
        """Whether it may have changed data, and not only the view."""
        return self.intent in ("edit", "commit", "save", "acknowledge", "write")
