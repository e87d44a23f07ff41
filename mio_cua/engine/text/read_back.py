"""Reads typed text back from the node that took it, and undoes a completion or an autocorrection."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from mio_cua.core.errors import PartialInputError
from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.engine.runtime import PendingEntry
from mio_cua.engine.text.focus_watch import is_part_beside
from mio_cua.engine.tool import ToolContext, ToolResult
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.settling import differences
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import MAX_VALUE_CHARS, STATIC, TEXT_INPUTS, Node, Scene
from mio_cua.scene.text import describe, quote
from mio_cua.scene.values import (
    SIGNS,
    Similarity,
    changed_span,
    compare,
    compare_reading,
    find_insertion,
    has_completion,
    is_number,
    letters_of,
    uncorrected,
)

Placement = Literal["replace", "end", "caret"]
ONE_LINE = ("field", "password", "combo")
_ARRIVAL_S = 1.0
_LEAST_CONFIDENCE = 0.7
_LEAST_SEEN = 5  # characters


class NothingArrived(PartialInputError):
    """Neither the field nor any pixel has changed, so typing again can't double the text."""


def has_keys(text: str) -> bool:
    return "\n" in text or "\t" in text


def unverified(why: str) -> ToolResult:
    return ToolResult(doubts=(tr("unverified: {why}", why=why),))


def wrong_value(node: Node, value: str, fault: type[PartialInputError] = PartialInputError) -> PartialInputError:
    why = tr("{node} holds {value}, not what was typed.", node=describe(node), value=quote(value[-200:], 200))
    return fault("{why}", why=why)


def compare_held(expected: str, node: Node) -> Similarity:
    """For a one-line field's whole value."""
    value = node.value or ""
    if node.ref:
        return compare(expected, value)
    widths = (2 if unicodedata.east_asian_width(char) == "W" else 1 for char in expected)
    may_overflow = sum(widths) * 0.4 * min(node.box.height, 24) > 0.85 * node.box.width
    likeness = compare_reading(expected, value)
    return max(likeness, Similarity.UNSURE) if may_overflow or node.confidence < _LEAST_CONFIDENCE else likeness


def correct(ctx: ToolContext, node: Node, wanted: str) -> bool:
    """Makes a text area's value the wanted one through the tree, past the autocorrect. Returns whether it tried."""
    held = node.value or ""
    start, end = changed_span(wanted, held)
    text = wanted[start : len(wanted) - (len(held) - end)]
    is_masked = ctx.redactor.hides_anything and "${" in wanted + held  # then the offsets are not the real ones
    if is_masked or not (node.ref and ctx.desktop.tree.replace_text(node.ref, start, end, text)):
        return False
    ctx.input.note_edit("a correction through the tree")
    ctx.input.settle()
    ctx.input.remark(tr("an autocorrection was undone"))
    return True


@dataclass
class ReadBack:
    """Of one run of text. `before` is the look from before its first key, and `field` where it was meant to go."""

    ctx: ToolContext
    before: Observation
    field: Node | None
    text: str
    placement: Placement
    _mended: bool = False

    def outcome(self) -> ToolResult:
        """Raises BrokeOff if the field holds something else."""
        ctx = self.ctx
        self.ctx.input_state.entry = None
        if not ctx.observer.is_responding:
            return unverified(tr("The application is not answering."))
        if self.field and self.field.role == "terminal":
            return ToolResult(detail=tr("unverified: {why}", why=tr("there is no field to read")))
        try:
            return self._verifier(patient=True)
        except _NotYet:
            ctx.scope.until(lambda: ctx.observer.refresh() and self._has_arrived(), _ARRIVAL_S, 0.1)
        return self._verifier(patient=False)

    def _has_arrived(self) -> bool:
        node = self._receiver()
        return bool(node and node.value is not None and self._likeness(node) >= Similarity.FORMATTED)

    def _old(self, node: Node) -> str:
        known = self.before.scene.by_id.get(node.id) or (self.field if self._is_rebuilt(node) else None)
        return (known and known.value) or ""

    def _is_rebuilt(self, node: Node) -> bool:
        field = self.field
        return bool(field and field.id not in self.ctx.scene.by_id and node.box.share_in(field.box) > 0.5)

    def _receiver(self) -> Node | None:
        """The field, unless another text input took the keys: a cell's editor, or the field that a Tab led to."""
        scene, earlier = self.ctx.scene, self.before.scene.by_id
        meant = scene.by_id.get(self.field.id) if self.field else None
        if meant and self.field and meant.value != self.field.value:
            return meant
        changed = [
            node
            for node in scene.nodes
            if node.role in TEXT_INPUTS | {"combo"} and node.value and node.value != earlier.get(node.id, _NOBODY).value
        ]
        # An editor that has closed may still be reported as focused, so each focused one counts.
        if focused := [node for node in changed if "focused" in node.states]:
            return min(focused, key=lambda node: node.box.area)
        guessed = [node for node in changed if not node.ref and node.id in earlier]
        return meant or (guessed[0] if len(guessed) == 1 else None)

    def _likeness(self, node: Node) -> Similarity:
        text, old, new = self.ctx.redactor(self.text), self._old(node), node.value or ""
        wholes = {"replace": [text], "end": [old + text], "caret": [old + text, text]}[self.placement]
        if not node.ref:
            likeness = max(compare_held(whole, node) for whole in wholes)
            # What it held, or how much of that was selected, is not known for sure.
            had_text = self.placement != "replace" and (old or not self.field)
            return max(likeness, Similarity.UNSURE) if had_text else likeness
        if self._is_inserted(old, new, text) or self._is_inserted(_tidied(old), _tidied(new), _tidied(text)):
            return Similarity.EXACT
        return max(compare(whole, new) for whole in wholes) if node.role in ONE_LINE else Similarity.CHANGED

    def _is_inserted(self, old: str, new: str, text: str) -> bool:
        if self.placement == "replace":
            return new == text
        # An empty last paragraph may or may not show as a line break.
        olds = (old, old.removesuffix("\n"), old + "\n") if self.field and self.field.role == "textarea" else (old,)
        found = (find_insertion(before, new, text, self.placement == "end") for before in olds)
        return new != old and any(insertion and not insertion.extra for insertion in found)

    def _verifier(self, patient: bool) -> ToolResult:
        node = self._receiver()
        shows_dots = node and not node.ref and node.value and not node.value.strip(".·•* ")
        if node and (node.role == "password" or (shows_dots and letters_of(self.text))):
            if patient and not node.ref and self.field and self.field.role != "password":
                raise _NotYet  # a letter beside the caret can look like dots
            self.ctx.input_state.entry = None if node.ref else self._entry(replace(node, value=self.text))
            return self._judge_password(node)
        if not node or node.value is None or len(node.value) >= MAX_VALUE_CHARS:
            return self._judge_by_screen(node)
        likeness, value = self._likeness(node), node.value
        if likeness >= Similarity.FORMATTED:
            self.ctx.input_state.entry = self._entry(node)
            return ToolResult(
                True, tr("it shows as {value}", value=quote(value[-80:])) * (likeness != Similarity.EXACT)
            )
        if self._ran_on(node):
            return ToolResult(True, tr("the text ran on into the fields beside it"))
        if not self._mended and (self._remove_completion(node) or (not patient and self._undo_autocorrection(node))):
            self._mended = True
            return self._verifier(patient=False)
        if patient and (node.ref or not value or likeness == Similarity.CHANGED):
            raise _NotYet
        if not value or value == self._old(node):
            return self._judge_unchanged(node)
        if likeness == Similarity.UNSURE:
            self.ctx.input_state.entry = (
                self._entry(replace(node, value=self.text)) if self.placement == "replace" else None
            )
            return unverified(tr("{node} shows {value}", node=describe(node), value=quote(value[-80:])))
        raise wrong_value(node, value)

    def _entry(self, node: Node) -> PendingEntry:
        old, value = self._old(node), node.value or ""
        found = find_insertion(old, value, self.ctx.redactor(self.text)) if self.placement == "caret" else None
        caret = found.end if found else len(value)
        return PendingEntry(node, old, caret, is_aimed=self.placement != "caret", before=self.before.scene)

    def _remove_completion(self, node: Node) -> bool:
        """An inline completion is selected, so Delete removes it and nothing else. Returns whether it tried."""
        text, old, new = self.ctx.redactor(self.text), self._old(node), node.value or ""
        if node.ref:
            kept = "" if self.placement == "replace" else old
            is_completed = "focused" in node.states and new != old and has_completion(kept, new, text)
        else:  # a highlight spoils the reading; at the end of a field, Delete can remove nothing else
            took_keys = new not in ("", old) or node.text not in ("", self.field.text if self.field else "")
            is_completed = self.placement != "caret" and took_keys and not is_number(text)
        if not is_completed or self.ctx.input.route == "accessibility":
            return False
        self.ctx.input.press(Chord((), "delete"))
        if self.ctx.input.settle().by_id.get(node.id, node).value != new:
            self.ctx.input.remark(tr("a completion was removed"))
        return True

    def _undo_autocorrection(self, node: Node) -> bool:
        old = "" if self.placement == "replace" else self._old(node)
        wanted = uncorrected(old, node.value or "", self.ctx.redactor(self.text)) if node.role == "textarea" else None
        return bool(wanted) and correct(self.ctx, node, wanted or "")

    def _ran_on(self, first: Node) -> bool:
        parts = [first, *(node for node in self.ctx.scene.nodes if is_part_beside(first, node))]
        joined = list(accumulate(letters_of(node.value or "") for node in parts))
        return bool(first.value) and letters_of(self.text) in set(joined) - {joined[0]}

    def _judge_password(self, node: Node) -> ToolResult:
        state = self.ctx.desktop.tree.field_state(node.ref) if node.ref else None
        if self.placement == "replace" and state and state.length and self.text.isascii():
            if state.length < len(self.text):
                raise PartialInputError("{node} took only a part of the text.", node=describe(node))
            return ToolResult(detail=tr("unverified: {why}", why=tr("only a password's length can be read")))
        return unverified(tr("A password field is never read."))

    def _judge_unchanged(self, node: Node) -> ToolResult:
        """The text may have gone on to a tag or to a canvas, or be in pale letters that pass for a hint."""
        ctx, value = self.ctx, node.value or ""
        if self._is_newly_shown(None):
            return unverified(tr("the text shows on screen, but not in {node}", node=describe(node)))
        if value and self.placement == "caret" and ctx.redactor(self.text) in value:
            return unverified(tr("the field held this text before, too"))
        changes = differences(self.before.capture, ctx.observation.capture, but=ctx.observer.animated)
        # A focus ring or a highlight changes a field's whole box, and letters only a part of it.
        has_ink = any(box.share_in(node.box.grown(-1, -1)) == 1 for box in changes)
        has_new_hint = self.field and node.text != self.field.text
        if ((has_ink or has_new_hint) and not node.ref) or (changes and node.role == "textarea"):
            return unverified(tr("{node} changed, but its text can't be read", node=describe(node)))
        titles = {tuple(surface.title for surface in look.scene.surfaces) for look in (self.before, ctx.observation)}
        untouched = node.ref and value == self._old(node) and (node.role in ONE_LINE or not changes)
        raise wrong_value(node, value, NothingArrived if untouched and len(titles) == 1 else PartialInputError)

    def _judge_by_screen(self, node: Node | None) -> ToolResult:
        if self._is_newly_shown(node):
            return ToolResult(confirmed=True) if node else ToolResult(detail=tr("the text shows on screen"))
        if node and not node.ref and self.text.isascii():
            seen, text = _squeezed(self.ctx.scene, node), letters_of(self.text)
            was_empty = self.placement == "replace" or not _squeezed(self.before.scene, node)
            if was_empty and _LEAST_SEEN <= len(seen) < len(text) - 2 and text.startswith(seen):
                raise PartialInputError("{node} took only a part of the text.", node=describe(node))
        why = tr("there is no field to read")
        takes_text = node or self.field or any(map(str.isalpha, self.text))  # else they are a keypad's keys
        return unverified(why) if takes_text else ToolResult(detail=tr("unverified: {why}", why=why))

    def _is_newly_shown(self, within: Node | None) -> bool:
        text = "".join(self.ctx.redactor(self.text).split())
        counts = [_all_text(look.scene, within).count(text) for look in (self.before, self.ctx.observation)]
        return bool(text) and counts[1] > counts[0]


class _NotYet(Exception):
    """The tree or the pixels may lag behind the keys."""


_NOBODY = Node("", "", Box(0, 0, 0, 0))


def _tidied(text: str) -> str:
    """Rich text has no-break spaces and line breaks of its own, and a calculator its own signs."""
    return re.sub(r"\n+", "\n", text.replace("\xa0", " ").translate(SIGNS))


def _all_text(scene: Scene, within: Node | None) -> str:
    shown = (node for node in scene.nodes if not within or within.box.contains(node.box.center))
    return "".join("".join((node.value or node.text).split()) for node in shown if node is not within)


def _squeezed(scene: Scene, within: Node) -> str:
    return letters_of("".join(n.text for n in scene.nodes if n.role in STATIC and within.box.contains(n.box.center)))
