"""Waiting until something holds on the screen or in a file."""

from pydantic import Field

from mio_cua.formats.evidence import Evidence
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Outcome, Tool
from mio_cua.tools.evidence import fault
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

PATIENCE_S = 10.0
POLL_S = 0.15


def _await(evidence: Evidence, work: Workspace, timeout_s: float) -> Outcome:
    def holds_now() -> bool:
        work.refresh()
        return fault(evidence, work) is None

    if not work.waiter.until(holds_now, timeout_s, POLL_S):
        raise BrokeOff("{why} (waited {seconds:g} s)", why=fault(evidence, work), seconds=timeout_s)
    if evidence.absent and not (evidence.path or evidence.element_id) and work.scene.truncated:
        return Outcome(True, doubts=(tr("a long list or page may have it out of view"),))
    return Outcome(confirmed=True)


class WaitFor(Tool):
    """Wait until a text shows, or with absent until it has gone."""

    tool, kind = "wait_for", "read"

    text: str = Field(pattern=r"\S")
    absent: bool = False
    timeout_s: float = Field(PATIENCE_S, ge=0, le=999)

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        return _await(Evidence(text=self.text, absent=self.absent), work, self.timeout_s)


class Expect(Tool, Evidence):
    """Check the screen or a file. A model cites such evidence when it is done."""

    tool, kind, for_models = "expect", "read", False

    def words(self, aim: Aim | None = None) -> str:
        return f"expect {self}"

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        return _await(self, work, PATIENCE_S)
