"""A run as the moments that a person would go through: its steps, claims and breaks."""

from collections.abc import Iterator
from dataclasses import dataclass

from mio_cua.core.messages import tr
from mio_cua.records.format import Decided, Judged, Resumed, Started
from mio_cua.records.reader import RecordedStep, Run
from mio_cua.scene.geometry import Box
from mio_cua.steps.printer import describe_call


@dataclass(frozen=True)
class TimelineItem:
    action: str
    effect: str
    at: float
    before: int | None
    after: int | None = None
    detail: str = ""
    step: RecordedStep | None = None
    decided: Decided | None = None
    opens_turn: bool = False  # the first of its decision, which bears that one's time and tokens


def timeline(run: Run) -> list[TimelineItem]:
    return list(_moments(run))


def _moments(run: Run) -> Iterator[TimelineItem]:
    steps = {step.number: step for step in run.steps}
    decided, fresh = None, False
    for event in run.events:
        if isinstance(event, Decided):
            decided, fresh = event, True
            if event.calls and event.calls[0].tool == "fail":
                yield TimelineItem(
                    "fail",
                    "failed",
                    event.at,
                    event.look,
                    None,
                    str(event.calls[0].args.get("reason", "")),
                    None,
                    event,
                    True,
                )
            continue
        if isinstance(event, Started) and steps[event.step].started is event:
            yield _of_step(run, steps[event.step], fresh)
        elif isinstance(event, Judged):
            effect = "confirmed" if event.accepted else "refused"
            yield TimelineItem("done", effect, event.at, event.look, None, event.detail, None, decided, fresh)
        elif isinstance(event, Resumed):
            after = f"{event.after}: {event.summary}" if event.after else "KILLED"
            yield TimelineItem(tr("resumed"), "note", event.at, None, None, after)
        fresh = False


def _of_step(run: Run, step: RecordedStep, opens_turn: bool) -> TimelineItem:
    receipt, at = step.receipt, step.started.at
    if receipt:
        return TimelineItem(
            receipt.action, receipt.effect, at, step.before, step.after, receipt.detail, step, step.decided, opens_turn
        )
    never_began = run.header.origin and not step.ready
    detail = tr("it was broken off before it was done") if never_began else tr("its outcome wasn't recorded")
    effect = "refused" if never_began else "unknown"
    return TimelineItem(describe_call(step.call), effect, at, step.before, None, detail, step, step.decided, opens_turn)


def targets(run: Run, step: RecordedStep | None) -> list[Box]:
    """Where the step was aimed, and where a drag ended. A point is a box of no size."""
    if not step or not (scene := run.scene(step.before)):
        return []
    ready = step.ready
    aims = [(ready.point, ready.node_id), (ready.end_point, ready.end_node_id)] if ready else [(None, step.node_id)]
    boxes = [
        Box(*point, 0, 0) if point else node.box if (node := scene.by_id.get(id_ or 0)) else None for point, id_ in aims
    ]
    return [box for box in boxes if box]
