"""Turns a model's reply into steps, and their receipts into the results that the model reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from mio_cua.core.messages import truncate
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.spec import ToolSpec
from mio_cua.engine.tool import ToolDefinition
from mio_cua.scene.text import quote
from mio_cua.steps.plan import PlanStep, Tools, parse_plan

_CONTINUE = re.compile(r"(?i)continue(?: from)?(?: step)? (\d+)")
_STEP_CHARS = 30
_LAST_STEPS = 2  # whose changes are given whole
_RECENT_STEPS = 10  # whose first change is given
_CHANGE_CHARS = 60


class ActOnPlan(ToolDefinition):
    """Do the steps in order."""

    spec = ToolSpec.for_planner("act")

    steps: list[str]


@dataclass
class Plan:
    """The steps of one tool call. Any call but `act` is a plan of one step."""

    steps: list[PlanStep] = field(default_factory=list)
    is_written: bool = True  # in plain steps
    problem: str = ""  # why the text after the last step is no step

    @classmethod
    def of(cls, call: Call, tools: Tools, last: Sequence[PlanStep]) -> "Plan":
        if call.tool != ActOnPlan.spec.name or call.tool in tools:
            return cls([PlanStep(call, call.tool)], is_written=False)
        plan, given = cls(), call.args.get("steps") or []
        try:
            for text in given if isinstance(given, list) else [given]:
                if not isinstance(text, str):
                    raise ValueError("each step is a string")
                if not (again := _CONTINUE.fullmatch(text.strip())):
                    plan.steps.extend(parse_plan(text, tools))
                elif 0 < int(again[1]) <= len(last):
                    plan.steps += last[int(again[1]) - 1 :]
                else:
                    raise ValueError(f"your last plan had {len(last)} steps")
        except ValueError as error:
            plan.problem = str(error)
        if not (plan.steps or plan.problem):
            plan.problem = "there are no steps"
        return plan

    def result(self, receipts: Sequence[Receipt]) -> str:
        """Return a line for each step that has something to say, and where and why the plan stopped."""
        if not self.is_written:
            return result_text(receipts[0])
        done = next((index for index, receipt in enumerate(receipts) if not receipt.delivered), len(receipts))
        news = [_news(receipt, done - index) for index, receipt in enumerate(receipts[:done])]
        lines = []
        for is_news, run in groupby(range(done), lambda index: bool(news[index])):
            indexes = list(run)
            if is_news:
                lines += [f"{self._named(index)}: {news[index]}" for index in indexes]
            else:
                lines.append("-".join(dict.fromkeys(str(index + 1) for index in (indexes[0], indexes[-1]))) + " ok")
        if done < len(receipts):
            later = " The steps after it were not done." if done + 1 < len(receipts) or self.problem else ""
            lines.append(f"STOPPED at {self._named(done)}: {result_text(receipts[done])}{later}")
        elif self.problem:
            lines.append(f"STOPPED at {done + 1}: {self.problem}. Write it, and the steps after it, again.")
        return "\n".join(lines)

    def _named(self, index: int) -> str:
        return f"{index + 1} {truncate(' '.join(self.steps[index].text.split()), _STEP_CHARS)}"


def result_text(receipt: Receipt) -> str:
    output = "" if receipt.output is None else f"\n{quote(receipt.output, len(receipt.output))}"
    return receipt.outcome + output


def _news(receipt: Receipt, age: int) -> str:
    """Return what a delivered step has to say, `age` steps before the end. The screen will show the rest."""
    data = receipt.data
    matters = receipt.doubts or receipt.output is not None or data.messages or data.paths or data.saved is not None
    if matters or receipt.effect == "no_change":
        return result_text(receipt)
    if receipt.effect == "confirmed":
        return receipt.detail
    if age <= _LAST_STEPS:
        return receipt.explanation
    first_change = receipt.diff[:1] if age <= _RECENT_STEPS and not data.pixels_only else []
    return "; ".join(filter(None, (receipt.detail, *(truncate(change, _CHANGE_CHARS) for change in first_change))))
