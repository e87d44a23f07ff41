"""Does one action of the computer tool, and takes the screenshot that follows it."""

from mio_cua.engine.calls import Call, Receipt
from mio_cua.scene.geometry import Box
from mio_cua.server.calls import Acting
from mio_cua.server.computer import Computer
from mio_cua.server.messages import Reply
from mio_cua.server.render import render_receipt
from mio_cua.server.toolsets import ClientCall

_SCREENSHOT = ClientCall(Call(tool="screenshot", args={"screen": True}))
_MOST_LINES = 10


def do_action(acting: Acting, step: ClientCall) -> Reply:
    work, view, action = acting.work, acting.view, Computer.model_validate(step.call.args)
    if not view.has_picture and action.action != "screenshot":
        acting.do(_SCREENSHOT)  # for its scale
        acting.picture = None
    pointer = view.viewport.to_picture(Box(*(work.pointed_at or work.desktop.pointer.position()), 0, 0)).corner
    if action.action == "cursor_position":
        return Reply("ok", ["X={},Y={}".format(*pointer)])
    receipts: list[Receipt] = []
    for call in action.calls(pointer):
        receipts.append(
            acting.do(ClientCall(call, None, step.image_width if action.coordinate or action.region else None))
        )
        if not receipts[-1].delivered:
            if call.tool == "hold":
                work.held.release_all()
            break
    if not acting.picture and not (seen := acting.do(_SCREENSHOT)).delivered:
        receipts.append(seen)
    lines, images = map(render_receipt, receipts[-_MOST_LINES:]), [acting.picture.image] if acting.picture else []
    delivered = all(receipt.delivered for receipt in receipts)
    return Reply("ok" if delivered else "undelivered", ["\n".join(lines)], images, receipts)
