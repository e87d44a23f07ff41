"""The clipboard."""

from pydantic import Field

from mio_cua.core.errors import ActionError
from mio_cua.engine.spec import ToolSpec
from mio_cua.engine.tool import Tool, ToolContext, ToolResult, paginate


class ClipboardGet(Tool):
    """The clipboard's text."""

    spec = ToolSpec(
        name="clipboard_get", group="System", kind="read", acts_on="machine", audiences=("model", "mcp", "act")
    )

    offset: int = Field(0, ge=0)

    def run(self, ctx: ToolContext) -> ToolResult:
        return paginate(ctx.redactor(ctx.desktop.clipboard_get()), self.offset)


class ClipboardSet(Tool):
    """Put text on the clipboard."""

    spec = ToolSpec(
        name="clipboard_set",
        group="System",
        kind="write",
        acts_on="machine",
        audiences=("model", "mcp", "act"),
        idempotent=True,
    )

    text: str

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.desktop.clipboard_set(self.text)
        if not ctx.scope.until(lambda: ctx.desktop.clipboard_get().splitlines() == self.text.splitlines(), 1):
            raise ActionError("The clipboard didn't take the text.")
        return ToolResult(confirmed=True)
