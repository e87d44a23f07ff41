"""Decides whether a claim of success stands. The planner's word is never enough."""

import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from mio_cua.formats.actions import Receipt
from mio_cua.formats.evidence import Evidence
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import holds
from mio_cua.settings.errors import ActionError
from mio_cua.settings.messages import tr
from mio_cua.tools.awaiting import Expect, WaitFor
from mio_cua.tools.definition import Tool
from mio_cua.tools.evidence import count_on_screen, fault
from mio_cua.tools.pointer import Hover
from mio_cua.tools.reading import ReadText, ReadValue
from mio_cua.tools.scrolling import Scroll
from mio_cua.tools.windows import CloseWindow
from mio_cua.tools.workspace import Workspace

_REMEMBERED = 12
_EXPECT_S = 3.0
_FILE_CLOCK_SLACK_S = 0.02  # file times come from a coarser clock


class Judge:
    def __init__(self, work: Workspace, expected: Sequence[str], started: float | None = None) -> None:
        self._work = work
        self._expected = [Evidence(text=text) for text in expected]
        self._started = (started or time.time()) - _FILE_CLOCK_SLACK_S
        self._first = work.scene
        self._before_inputs: deque[Scene] = deque(maxlen=_REMEMBERED)
        self._input_showed = True
        self._read_on_screen: deque[str] = deque(maxlen=_REMEMBERED)
        self._off_screen: deque[str] = deque(maxlen=_REMEMBERED)
        self._acted = self._gave_input = self._expect_passed = self._ends_waiting = False

    def witness(self, tool: type[Tool], before: Scene, receipt: Receipt) -> None:
        """Told of each step, with the scene before it."""
        if receipt.effect == "refused":
            return
        self._acted |= receipt.delivered and tool not in (Expect, WaitFor)
        if tool.kind == "input" and not self._gave_input:
            # What an application shows as it opens proves nothing about the input sent to it.
            self._first, self._gave_input = before, True
        if self._gave_input or tool is CloseWindow:
            self._before_inputs.append(before)
        if tool.kind == "input" and tool not in (Scroll, Hover):
            self._input_showed = receipt.effect != "no_change"
        if receipt.output:
            (self._read_on_screen if tool in (ReadText, ReadValue) else self._off_screen).append(receipt.output)
        self._expect_passed |= tool is Expect and receipt.delivered
        self._ends_waiting = tool is WaitFor and receipt.delivered

    @property
    def verified(self) -> bool:
        """For written steps: whether a check passed."""
        return bool(self._expected) or self._expect_passed or self._ends_waiting

    def unmet_expectation(self) -> str | None:
        def faults() -> list[str]:
            self._work.look_anew()
            return [found for evidence in self._expected if (found := fault(evidence, self._work))]

        if self._expected and not self._work.waiter.until(lambda: not faults(), _EXPECT_S, 0.2):
            return " ".join(faults()) or None
        return None

    def overrules_failure(self) -> bool:
        """Whether the run brought about what the user expects, though the planner gave up."""
        return bool(self._expected) and not self.unmet_expectation() and any(map(self._is_news, self._expected))

    def objection(self, evidence: Sequence[Evidence]) -> str | None:
        """Why a model's claim doesn't stand on a fresh look; None when it does."""
        if not self._acted:
            return tr("Nothing has been done or read yet.")
        if self._expected:
            return self.unmet_expectation()
        if not evidence:
            return tr("Cite evidence: text on screen, a node's state, or a file.")
        if guarded := next(filter(None, (self._guarded(item.path) for item in evidence if item.path)), None):
            return tr("That can't be cited: {why}.", why=guarded)
        self._work.look_anew()
        if faults := [
            found for item in evidence if (found := fault(item, self._work)) and not self._was_returned(item)
        ]:
            return " ".join(faults)
        if not any(map(self._is_news, evidence)):
            if not self._input_showed:
                return tr("That was so before you acted, and your last input changed nothing. It may have missed.")
            return tr(
                "That was so before you acted, so it shows nothing. Cite what your actions changed, or what you read."
            )
        return None

    def _guarded(self, text: str) -> str | None:
        """Evidence would tell a model, guess by guess, what a file holds that it may not read."""
        paths = self._work.paths
        try:
            path = paths.locate(text)
        except ActionError as error:
            return str(error)
        return paths.secrecy(path) if self._touched(path) else paths.risk(text)

    def _was_returned(self, evidence: Evidence) -> bool:
        """Text that only a tool's answer can show: a listing, the clipboard, a user's own tool."""
        plain = evidence.text and not (evidence.absent or evidence.path or evidence.element_id)
        return bool(plain) and any(holds(output, evidence.text or "") for output in self._off_screen)

    def _is_news(self, evidence: Evidence) -> bool:
        # Reading what stood there all along can't vouch for input that showed no effect.
        outputs = (*self._off_screen, *(self._read_on_screen if self._input_showed else ()))
        if evidence.text and not evidence.absent and any(holds(output, evidence.text) for output in outputs):
            return True
        if evidence.path:
            path = self._work.paths.locate(evidence.path)
            # A rename or a removal shows in the folder's time.
            return self._touched(path) or (not evidence.text and self._touched(path.parent))
        now = count_on_screen(evidence, self._work.scene)
        return any(count_on_screen(evidence, scene) != now for scene in (self._first, *self._before_inputs))

    def _touched(self, path: Path) -> bool:
        return path.exists() and max(path.stat().st_mtime, path.stat().st_ctime) >= self._started
