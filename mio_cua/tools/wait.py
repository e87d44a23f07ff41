"""Waiting until something holds on the screen or in a file."""

from pydantic import Field

from mio_cua.core.errors import PartialInputError
from mio_cua.core.messages import tr
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.evidence import Evidence
from mio_cua.engine.evidence_check import check_evidence
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Tool, ToolResult

PATIENCE_S = 10.0
POLL_S = 0.15


def _await(evidence: Evidence, work: Runtime, timeout_s: float) -> ToolResult:
    def holds_now() -> bool:
        work.refresh()
        return check_evidence(evidence, work) is None

    if not work.scope.until(holds_now, timeout_s, POLL_S):
        raise PartialInputError("{why} (waited {seconds:g} s)", why=check_evidence(evidence, work), seconds=timeout_s)
    if evidence.absent and not (evidence.path or evidence.element_id) and work.scene.truncated:
        return ToolResult(True, doubts=(tr("a long list or page may have it out of view"),))
    return ToolResult(confirmed=True)


class WaitFor(Tool):
    """Wait until a text shows, or with absent until it has gone."""

    tool, kind = "wait_for", "read"

    text: str = Field(pattern=r"\S")
    absent: bool = False
    timeout_s: float = Field(PATIENCE_S, ge=0, le=999)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return _await(Evidence(text=self.text, absent=self.absent), work, self.timeout_s)


class Expect(Tool, Evidence):
    """Check the screen or a file. A model cites such evidence when it is done."""

    tool, kind, for_models = "expect", "read", False

    def words(self, target: ResolvedTarget | None = None) -> str:
        return f"expect {self}"

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return _await(self, work, PATIENCE_S)
