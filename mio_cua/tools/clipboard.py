"""The clipboard."""

from pydantic import Field

from mio_cua.settings.errors import ActionError
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Outcome, Tool, page
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace


class ClipboardGet(Tool):
    """The clipboard's text."""

    tool, kind = "clipboard_get", "read"

    offset: int = Field(0, ge=0)

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        return page(work.mask(work.desktop.clipboard_get()), self.offset)


class ClipboardSet(Tool):
    """Put text on the clipboard."""

    tool, kind = "clipboard_set", "write"

    text: str

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        work.desktop.clipboard_set(self.text)
        if not work.waiter.until(lambda: work.desktop.clipboard_get().splitlines() == self.text.splitlines(), 1):
            raise ActionError("The clipboard didn't take the text.")
        return Outcome(confirmed=True)
