"""Keeps the caret in its place while the text before it is edited through the tree."""

import contextlib
from collections.abc import Iterator

from mio_cua.core.keys import Chord
from mio_cua.engine.tool import ToolContext

_MAX_KEYS = 8


@contextlib.contextmanager
def keeping_caret(ctx: ToolContext, ref: str) -> Iterator[None]:
    """Afterwards, move the caret on by keys if the tree has left it short, as it does at the end of a bullet's text."""
    before = ctx.desktop.tree.chars_after_caret(ref)
    yield
    after = ctx.desktop.tree.chars_after_caret(ref)
    if before is not None and after is not None and after - before <= _MAX_KEYS:
        for _ in range(after - before):
            ctx.input.press(Chord((), "right"))
