"""A run as the moments that a person would go through: its steps, claims and breaks."""

from collections.abc import Iterator
from dataclasses import dataclass

from mio_cua.formats.run import Decided, Judged, Resumed, Started
from mio_cua.formats.step_text import in_words
from mio_cua.records.stored import Run, Step
from mio_cua.scene.geometry import Box
from mio_cua.settings.messages import tr


@dataclass(frozen=True)
class Moment:
    action: str
    effect: str
    at: float
    before: int | None
    after: int | None = None
    detail: str = ""
    step: Step | None = None
    decided: Decided | None = None
    opens_turn: bool = False  # the first of its decision, which bears that one's time and tokens


def moments(run: Run) -> list[Moment]:
    return list(_moments(run))


def _moments(run: Run) -> Iterator[Moment]:
    steps = {step.number: step for step in run.steps}
    decided, fresh = None, False
    for event in run.events:
        if isinstance(event, Decided):
            decided, fresh = event, True
            if event.calls and event.calls[0].tool == "fail":
                yield Moment(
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
            yield Moment("done", effect, event.at, event.look, None, event.detail, None, decided, fresh)
        elif isinstance(event, Resumed):
            after = f"{event.after}: {event.summary}" if event.after else "KILLED"
            yield Moment(tr("resumed"), "note", event.at, None, None, after)
        fresh = False


def _of_step(run: Run, step: Step, opens_turn: bool) -> Moment:
    receipt, at = step.receipt, step.started.at
    if receipt:
        return Moment(
            receipt.action, receipt.effect, at, step.before, step.after, receipt.detail, step, step.decided, opens_turn
        )
    never_began = run.header.origin and not step.ready
    detail = tr("it was broken off before it was done") if never_began else tr("its outcome wasn't recorded")
    effect = "refused" if never_began else "unknown"
    return Moment(in_words(step.call), effect, at, step.before, None, detail, step, step.decided, opens_turn)


def targets(run: Run, step: Step | None) -> list[Box]:
    """Where the step was aimed, and where a drag ended. A point is a box of no size."""
    if not step or not (scene := run.scene(step.before)):
        return []
    ready = step.ready
    aims = [(ready.point, ready.node_id), (ready.end_point, ready.end_node_id)] if ready else [(None, step.node_id)]
    boxes = [
        Box(*point, 0, 0) if point else node.box if (node := scene.by_id.get(id_ or 0)) else None for point, id_ in aims
    ]
    return [box for box in boxes if box]
