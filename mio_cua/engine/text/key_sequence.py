"""Presses several keys in turn, and looks at the window only where a key may have changed what the next one does."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace

from mio_cua.core.errors import ActionError, Interrupted, PartialInputError
from mio_cua.core.keys import MODIFIERS, Chord, parse_chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import CATCH_UP_S
from mio_cua.engine.editors import NAVIGATION_KEYS
from mio_cua.engine.text.commit import check_commit, prepare_commit
from mio_cua.engine.text.sheet import commit_open_cell
from mio_cua.engine.text.text_input import focus_of
from mio_cua.engine.tool import ToolContext, ToolResult
from mio_cua.scene.alerts import new_errors
from mio_cua.scene.graph import Scene
from mio_cua.scene.text import quote

# A chord, with any spaces around its plus signs.
_WORD = re.compile(r"(?:[^\W\d_]\w+\s*[+＋]\s*(?=\S))*\S+")


def parse_keys(text: str) -> list[Chord]:
    """Parse chords with spaces between them, as in `alt+o p` or `page down enter`, or raise ValueError."""
    words = [re.sub(r"(?<=\w),$", "", word) for word in _WORD.findall(text)] or [text]
    chords = []
    while words:
        chord = _of_two_words(*words[:2]) if words[1:] else None
        chords.append(chord or parse_chord(words[0]))
        words = words[2 if chord else 1 :]
    if alone := next((chord for chord in chords[:-1] if chord.key in MODIFIERS), None):
        raise ValueError(tr('join "{key}" to its key with +', key=alone))
    return chords


def _of_two_words(first: str, second: str) -> Chord | None:
    """Return a key whose name has a space. Single letters never join: `alt+f 4` is not Alt+F4."""
    with contextlib.suppress(ValueError):
        if second == "键" or (re.search(r"[^\W\d]{2}$", first) and second.isalpha() and len(second) > 1):
            return parse_chord(first + second)
    return None


def press_keys(ctx: ToolContext, chords: Sequence[Chord]) -> ToolResult:
    """Press each chord. If one can't be sent, the error says how many were."""
    result, before = ToolResult(), ctx.scene
    for done, chord in enumerate(chords):
        try:
            if done:
                _await_ready(ctx, chords[done - 1], chord, before)
            before = ctx.scene
            checked = _press(ctx, chord)
        except ActionError as error:
            if not done or isinstance(error, Interrupted | PartialInputError):
                raise
            why = tr("{why} Only {count} of {total} were sent.", why=error, count=done, total=len(chords))
            raise PartialInputError("{why}", why=why) from None
        result = replace(result, detail=checked.detail or result.detail, doubts=(*result.doubts, *checked.doubts))
        ctx.input_state.entry = None  # the key may have changed the value on purpose
    return result


def _press(ctx: ToolContext, chord: Chord) -> ToolResult:
    commits = chord.key in ("enter", "tab") and set(chord.modifiers) <= {"shift"}
    if commits and (result := commit_open_cell(ctx, chord)):
        return result
    if commits:
        prepare_commit(ctx)
    ctx.input.press(chord)
    return check_commit(ctx, "tab" if chord.key == "tab" else "enter") if commits else ToolResult()


def _is_harmless(ctx: ToolContext, chord: Chord) -> bool:
    """Return whether the key activates nothing: it only moves, or it deletes in a text."""
    if chord.key in ("backspace", "delete") and not chord.modifiers:
        return bool((focus := focus_of(ctx)) and "type" in focus.actions)
    return chord.key in NAVIGATION_KEYS and not {"alt", "win"} & set(chord.modifiers)


def _await_ready(ctx: ToolContext, last: Chord, chord: Chord, before: Scene) -> None:
    """Wait for the last key's effect, so that the guard judges the next one by what it will reach."""
    moves_on = chord.key in NAVIGATION_KEYS or chord == last
    if ctx.input.editor or (moves_on and _is_harmless(ctx, last) and _is_harmless(ctx, chord)):
        is_idle = ctx.desktop.wait_idle(ctx.keyboard_window(), CATCH_UP_S)
        is_in_place = not ctx.input.editor or ctx.input.editor.has_focus(ctx.desktop.tree)
        if is_idle and is_in_place and Scene(surfaces=ctx.observer.listing().surfaces).layout == before.layout:
            return
    scene = ctx.input.settle()
    if before.window and before.window.id not in {window.id for window in (*scene.surfaces, *scene.others)}:
        raise ActionError("The window has closed.")
    has_dialog = any(surface.kind == "dialog" and surface.id not in before.layout for surface in scene.surfaces)
    if has_dialog and (errors := new_errors(before, scene)):
        raise ActionError("The application reported an error: {error}.", error=quote(errors[0]))
