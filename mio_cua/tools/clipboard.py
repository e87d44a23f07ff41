"""The clipboard."""

from pydantic import Field

from mio_cua.core.errors import ActionError
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Tool, ToolResult, paginate


class ClipboardGet(Tool):
    """The clipboard's text."""

    tool, kind = "clipboard_get", "read"

    offset: int = Field(0, ge=0)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return paginate(work.redactor(work.desktop.clipboard_get()), self.offset)


class ClipboardSet(Tool):
    """Put text on the clipboard."""

    tool, kind = "clipboard_set", "write"

    text: str

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        work.desktop.clipboard_set(self.text)
        if not work.scope.until(lambda: work.desktop.clipboard_get().splitlines() == self.text.splitlines(), 1):
            raise ActionError("The clipboard didn't take the text.")
        return ToolResult(confirmed=True)
