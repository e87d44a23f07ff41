"""The act tool."""

from collections.abc import Callable, Sequence

from mio_cua.core.errors import MioError
from mio_cua.core.messages import tr
from mio_cua.engine.calls import Receipt
from mio_cua.scene.text import quote
from mio_cua.server.calls import Acting
from mio_cua.server.messages import Reply
from mio_cua.server.render import MOST_TOKENS, fit_output, render_receipt, tokens_in
from mio_cua.server.toolsets import TOOLS, ClientCall

_LEAST_ROOM = 100


def do_steps(acting: Acting, steps: Sequence[ClientCall], lines: list[str], progress: Callable[[str], None]) -> Reply:
    """It writes to `lines` as it goes, so that after a stop they still tell which steps were done."""
    work, receipts, room = acting.work, list[Receipt](), float(MOST_TOKENS)
    foreseen: frozenset[str] | None = None
    for number, step in enumerate(steps, 1):
        try:
            receipt = acting.do(step, foreseen, patient=True)
        except MioError:
            lines.append(f"{number}. {step.call.tool}: {tr('broken off, so its outcome is unknown')}")
            raise
        receipts.append(receipt := fit_output(receipt, step.call, max(_LEAST_ROOM, room / 3)))
        output = "" if receipt.output is None else f"\n{quote(receipt.output, len(receipt.output))}"
        lines.append(f"{number}. {render_receipt(receipt)}{output}")
        room -= tokens_in(lines[-1])
        progress(f"{number}/{len(steps)} {render_receipt(receipt)}")
        if not receipt.delivered:
            work.held.release_all()
            if left := len(steps) - number:
                lines.append(tr("Not done: the steps after it ({count}).", count=left))
            break
        if TOOLS[step.call.tool].kind == "input":
            foreseen = acting.layout_before
        elif TOOLS[step.call.tool].kind == "window" or step.call.tool in ("wait_for", "expect"):
            foreseen = None
    return acting.reply(["\n".join(lines)], receipts)
