"""The clipboard."""

from pydantic import Field

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.engine.spec import system_spec
from mio_cua.engine.tool import Tool, ToolContext, ToolResult, paginate


class ClipboardGet(Tool):
    """The clipboard's text."""

    spec = system_spec(name="clipboard_get", kind="read", audiences=("model", "mcp", "act"))

    offset: int = Field(0, ge=0)

    def run(self, ctx: ToolContext) -> ToolResult:
        return paginate(ctx.redactor(ctx.desktop.clipboard_get()), self.offset)


class ClipboardSet(Tool):
    """Put text on the clipboard."""

    spec = system_spec(name="clipboard_set", kind="write", audiences=("model", "mcp", "act"), idempotent=True)

    text: str

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.desktop.clipboard_set(self.text)
        lines = self.text.splitlines()
        if not ctx.scope.until(lambda: ctx.desktop.clipboard_get().splitlines() == lines, TIMEOUTS.clipboard):
            raise ActionError("The clipboard didn't take the text.")
        return ToolResult(confirmed=True)
