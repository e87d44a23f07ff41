"""Does one action of the computer tool, and takes the screenshot that follows it."""

from mio_cua.formats.actions import Call, Receipt
from mio_cua.scene.geometry import Box
from mio_cua.serve.acting import Acting
from mio_cua.serve.computer import Computer
from mio_cua.serve.exchange import Reply
from mio_cua.serve.offer import Step
from mio_cua.serve.telling import line_of

_SCREENSHOT = Step(Call(tool="screenshot", args={"screen": True}))
_MOST_LINES = 10


def do_action(acting: Acting, step: Step) -> Reply:
    work, bearings, action = acting.work, acting.bearings, Computer.model_validate(step.call.args)
    if not bearings.has_picture and action.action != "screenshot":
        acting.do(_SCREENSHOT)  # for its scale
        acting.picture = None
    pointer = bearings.viewport.to_picture(Box(*(work.pointed_at or work.desktop.pointer.position()), 0, 0)).corner
    if action.action == "cursor_position":
        return Reply("ok", ["X={},Y={}".format(*pointer)])
    receipts: list[Receipt] = []
    for call in action.calls(pointer):
        receipts.append(acting.do(Step(call, None, step.image_width if action.coordinate or action.region else None)))
        if not receipts[-1].delivered:
            if call.tool == "hold":
                work.held.let_go()
            break
    if not acting.picture and not (seen := acting.do(_SCREENSHOT)).delivered:
        receipts.append(seen)
    lines, images = map(line_of, receipts[-_MOST_LINES:]), [acting.picture.image] if acting.picture else []
    delivered = all(receipt.delivered for receipt in receipts)
    return Reply("ok" if delivered else "undelivered", ["\n".join(lines)], images, receipts)
