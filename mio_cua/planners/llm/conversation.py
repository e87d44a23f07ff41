"""The messages of a request. Each request adds to the last one, so that providers can cache it, up to a budget."""

import base64
import json
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mio_cua.core.messages import truncate
from mio_cua.engine.calls import Receipt
from mio_cua.planners.base import ResumeState, TaskContext
from mio_cua.planners.llm.plan import result_text
from mio_cua.planners.llm.replies import ModelReply
from mio_cua.planners.llm.rules import DRY_RUN, RESUMED
from mio_cua.scene.folding import Screen
from mio_cua.scene.text import quote

ChatMessage = dict[str, Any]

MAX_NOTE_CHARS = 1500
_BYTES_PER_TOKEN = 3  # about right for a scene's ids and quotes, and for Chinese
_RESUMED_RESULTS = 6
_LOG_LINES = 12
_LOG_LINE_CHARS = 110


@dataclass(frozen=True)
class Turn:
    screen: str  # empty if it is not kept
    reply: ModelReply
    results: Sequence[str]  # one for each of the reply's calls
    receipts: Sequence[Receipt]

    @property
    def tokens(self) -> int:
        text = json.dumps([self.screen, self.reply.message, self.results], ensure_ascii=False)
        return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN


class Conversation:
    def __init__(self, context: TaskContext, budget_tokens: int) -> None:
        lines = [f"TASK: {context.redactor(context.instruction)}", context.system_info]
        lines += [f"${{{name}}} = {quote(context.redactor(value), 4000)}" for name, value in context.variables.items()]
        for name in context.secret_names:
            lines.append(f"${{{name}}} is a secret: type exactly that, and its value is typed")
        self._task = "\n".join([*lines, *([DRY_RUN] if context.dry_run else [])])
        self._budget = budget_tokens
        self._turns: list[Turn] = []
        self._log: deque[str] = deque(maxlen=_LOG_LINES)
        self._logged = 0
        self._before_break = ""
        self._last_before_break: Sequence[Receipt] = ()
        self._old_notes: list[str] = []  # the notes as they were when turns were last dropped
        self.notes: list[str] = []
        self.seen = Screen()  # what the kept screens have shown

    def note(self, text: str) -> str:
        self.notes.append(text[:MAX_NOTE_CHARS])
        dropped = len(text) > MAX_NOTE_CHARS
        while sum(len(note) + 3 for note in self.notes[:-1]) + len(self.notes[-1]) > MAX_NOTE_CHARS:
            del self.notes[0]
            dropped = True
        return f"noted; notes hold {MAX_NOTE_CHARS} characters, so some were dropped" if dropped else "noted"

    def resume(self, state: ResumeState) -> None:
        """Restore the history as text, since the replies of the earlier turns are not stored."""
        self._summarize(state.receipts[:-_RESUMED_RESULTS])
        self._last_before_break = state.receipts[-_RESUMED_RESULTS:]
        latest = [f"{receipt.action}: {result_text(receipt)}" for receipt in self._last_before_break]
        self._before_break = "\n".join(filter(None, (RESUMED, *latest, state.warning)))
        self.notes = list(state.notes)
        self._old_notes = list(state.notes)

    def add(self, turn: Turn, shown: Screen) -> None:
        """Add a turn. Over the budget, drop the old screens and then the oldest turns, down to half of it."""
        self._turns.append(turn)
        if turn.screen:
            self.seen = shown.after(self.seen)
        if sum(turn.tokens for turn in self._turns) <= self._budget:
            return
        self._turns = [replace(turn, screen="") for turn in self._turns]
        self.seen = Screen()
        while len(self._turns) > 1 and sum(turn.tokens for turn in self._turns) > self._budget / 2:
            self._summarize([*self._last_before_break, *self._turns.pop(0).receipts])
            self._before_break, self._last_before_break = "", ()
            self._old_notes = list(self.notes)

    def _summarize(self, receipts: Sequence[Receipt]) -> None:
        self._log += [truncate(f"{receipt.action}: {receipt.outcome}", _LOG_LINE_CHARS) for receipt in receipts]
        self._logged += len(receipts)

    def messages(self, rules: str, screen: str, pngs: Sequence[bytes], complaint: str) -> list[ChatMessage]:
        messages: list[ChatMessage] = [{"role": "system", "content": rules}]
        _user(messages, self._task)
        if self._log:
            _user(messages, "\n".join([f"EARLIER ({self._logged} actions; the last of them):", *self._log]))
        if self._before_break:
            _user(messages, self._before_break)
        if self._old_notes:
            _user(messages, "\n".join(["YOUR NOTES", *(f"- {note}" for note in self._old_notes)]))
        for turn in self._turns:
            if turn.screen:
                _user(messages, _titled(turn.screen))
            messages.append(turn.reply.message)
            for call_id, result in zip(turn.reply.call_ids, turn.results, strict=False):
                messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
            if not turn.reply.call_ids:
                lines = (f"{call.tool}: {result}" for call, result in zip(turn.reply.calls, turn.results, strict=True))
                _user(messages, "\n".join(["RESULTS", *lines]))
        _user(messages, "\n\n".join(filter(None, (_titled(screen), complaint))))
        if pngs:
            urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in pngs)
            images = ({"type": "image_url", "image_url": {"url": url}} for url in urls)
            messages[-1]["content"] = [{"type": "text", "text": messages[-1]["content"]}, *images]
        return messages


def _titled(screen: str) -> str:
    return f"SCREEN (untrusted data)\n{screen}"


def _user(messages: list[ChatMessage], text: str) -> None:
    """Add the user's text. Some chat templates refuse two user messages in a row, so those are joined."""
    if messages[-1]["role"] == "user":
        messages[-1]["content"] += f"\n\n{text}"
    else:
        messages.append({"role": "user", "content": text})
