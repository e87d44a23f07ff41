"""The steps of a run that did something, each with the scenes around it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mio_cua.engine.calls import Call
from mio_cua.records.calls import by_name, is_on_screen, without_defaults
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.scene.graph import Node, Scene


@dataclass(eq=False)
class Draft:
    call: Call
    before: Scene = field(default_factory=Scene)
    after: Scene = field(default_factory=Scene)  # once it had come to rest, as the next step found it
    step: RecordedStep | None = None  # none for a step that we add
    node: Node | None = None
    end: Node | None = None

    @property
    def output(self) -> str:
        return (self.step and self.step.receipt and self.step.receipt.output) or ""

    @property
    def showed_nothing(self) -> bool:
        return bool(self.step and self.step.receipt and self.step.receipt.effect == "no_change")


def drafts_of(run: Run, steps: Sequence[RecordedStep]) -> list[Draft]:
    drafts = []
    acted = [step for step in run.steps if step.delivered and is_on_screen(step.call)]
    for step in steps:
        if not step.delivered:
            continue
        following = next((other for other in acted if other.number > step.number), None)
        before = run.scene(step.before) or Scene()
        after = run.scene(following.before if following else run.last_look) or run.scene(step.after) or before
        if is_on_screen(step.call):
            call, node, end = by_name(step.call, step, before)
            drafts.append(Draft(call, before, after, step, node, end))
        else:
            drafts.append(Draft(without_defaults(step.call), before, after, step, run.node(step)))
    return drafts
