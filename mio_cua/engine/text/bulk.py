"""Puts a long text into a text area at once, where its application can't tell that from typing."""

from mio_cua.desktop.common.gestures import CATCH_UP_S
from mio_cua.engine.text.caret import keeping_caret
from mio_cua.engine.text.focus_watch import FocusWatch
from mio_cua.engine.tool import ToolContext
from mio_cua.scene.graph import Node

_MIN_CHARS = 40


def type_or_insert(ctx: ToolContext, field: Node | None, text: str, gap_s: float, watch: FocusWatch) -> None:
    """Type the text at the caret. Of a long one, the middle goes in through the tree if that takes it.

    The first key replaces a selection and shows that keys are taken. The last scrolls to the caret, and reaches
    whatever listens for keys. A page may listen to each of them, so it always gets them all.
    """
    is_in_page = ctx.observation.tree_may_lag and field and ctx.scene.in_document(field)
    is_native_area = field and field.role == "textarea" and "focused" in field.states and not is_in_page
    if not (field and field.ref and is_native_area) or len(text) < _MIN_CHARS or ctx.settings.key_gap_s:
        ctx.input.type_text(text, gap_s, watch.before_key)
        return
    tree = ctx.desktop.tree
    before = tree.value(field.ref)
    ctx.input.type_text(text[0], gap_s, watch.before_key)
    is_idle = ctx.desktop.wait_idle(ctx.keyboard_window(), CATCH_UP_S)
    state = tree.field_state(field.ref)
    takes_text = is_idle and state and state.focused and tree.value(field.ref) != before
    with keeping_caret(ctx, field.ref):
        is_inserted = takes_text and ctx.input.insert_at_caret(field, text[1:-1])
    if is_inserted:
        watch.note_inserted()
        ctx.input.type_text(text[-1], gap_s, watch.before_key)
    else:
        ctx.input.type_text(text[1:], gap_s, watch.before_key)
