"""A step that was performed, as the verifier of success sees it."""

from dataclasses import dataclass

from mio_cua.engine.calls import Receipt
from mio_cua.engine.evidence import Evidence
from mio_cua.engine.findings import typed_texts
from mio_cua.engine.spec import Intent
from mio_cua.engine.tool import Tool
from mio_cua.scene.graph import Node, Scene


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
        """Its target. A written step may have waited for that, so either scene may have it."""
        id_ = self.receipt.node_id or 0
        return self.before.by_id.get(id_) or self.after.by_id.get(id_)

    @property
    def in_dialog(self) -> bool:
        """Whether its input went to a dialog."""
        surface = self.node and self.before.surface_of(self.node)
        if surface and surface.kind != "popup":
            return surface.kind == "dialog"
        return any(other.kind == "dialog" and (other.modal or other.active) for other in self.before.surfaces)

    @property
    def typed(self) -> list[str]:
        return typed_texts(self.tool)

    @property
    def condition(self) -> Evidence | None:
        """What it confirmed, if it is a check or a wait that passed."""
        if self.tool.spec.waits_for != "condition" or not self.receipt.delivered:
            return None
        given = self.tool.model_dump(include=set(Evidence.model_fields), exclude_defaults=True)
        return Evidence.model_construct(**given) if given.keys() - {"absent"} else None

    @property
    def intent(self) -> Intent:
        return self.tool.intent(self.node, self.in_dialog)

    @property
    def commits(self) -> bool:
        """Whether it may have started work in the application."""
        return self.intent in ("commit", "save", "acknowledge") or any("\n" in text for text in self.typed)

    @property
    def changes(self) -> bool:
        """Whether it may have changed data, and not only the view."""
        return self.intent in ("edit", "commit", "save", "acknowledge", "write")
