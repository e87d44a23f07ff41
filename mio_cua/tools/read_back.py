"""Whether typed text arrived, by what its field holds afterwards."""

from itertools import accumulate

from mio_cua.scene.graph import MAX_VALUE_CHARS, Node
from mio_cua.scene.text import describe, quote
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.definition import Outcome
from mio_cua.tools.workspace import Workspace

ONE_LINE = ("field", "password")
_ARRIVAL_S = 1.0


class NothingArrived(BrokeOff):
    """The field is as it was, so typing again can't double the text."""


def has_keys(text: str) -> bool:
    return "\n" in text or "\t" in text


def read_back(work: Workspace, field: Node, typed: str, replace: bool) -> Outcome:
    text, old = work.mask(typed), field.value
    if not field.ref:
        return _see_back(work, field, text, replace)
    if old is None or field.role == "terminal" or len(old) + len(text) >= MAX_VALUE_CHARS:
        return Outcome()

    def arrived() -> bool:
        now = _value_of(work, field)
        return now is not None and (now == text if replace else text in now and (now != old or now == text))

    if arrived():
        return Outcome(confirmed=True)
    # Enter or Tab may have submitted the text, or moved on to another field.
    if _value_of(work, field) is None or (has_keys(text) and field.role in ONE_LINE):
        return Outcome()
    if work.waiter.until(lambda: work.refresh() and arrived(), _ARRIVAL_S, 0.1):
        return Outcome(confirmed=True)
    now = _value_of(work, field) or ""
    if has_keys(text) or (now != old and _letters(text) in _letters(now)):
        return Outcome(detail=tr("the application changed the text as it took it"))
    if _ran_on(work, field, text):
        return Outcome(confirmed=True, detail=tr("the text ran on into the fields beside it"))
    if now == old and now.endswith(text):  # typed over the same text, which the field had offered
        return Outcome(detail=tr("the field ended with this text before, too"))
    fault = NothingArrived if now == old else BrokeOff
    raise fault("{node} holds {value}, not what was typed.", node=describe(field), value=quote(now[-200:], 200))


def _see_back(work: Workspace, field: Node, text: str, replace: bool) -> Outcome:
    """Pixels can be misread, and show only a part of a long text; so only a field left as it was is a failure."""
    if _value_of(work, field) == text and (replace or not field.value):
        return Outcome(confirmed=True)
    could_show = text.strip() and not has_keys(text) and field.value == ""
    if could_show and not work.waiter.until(lambda: work.refresh() and _value_of(work, field) != "", _ARRIVAL_S, 0.1):
        if work.scene.by_id[field.id].text != field.text:
            return Outcome()  # in pale letters, which were taken for a hint
        raise BrokeOff("{node} holds {value}, not what was typed.", node=describe(field), value=quote(""))
    return Outcome(confirmed=_value_of(work, field) == text)


def _ran_on(work: Workspace, field: Node, text: str) -> bool:
    """The parts of a date, or the boxes of a code, pass the focus on as they fill."""
    nodes, first = work.scene.nodes, work.scene.by_id[field.id]
    parts = [node.value or "" for node in nodes[nodes.index(first) :] if node.row == first.row]
    return bool(first.value) and _letters(text) in map(_letters, accumulate(parts))


def _value_of(work: Workspace, field: Node) -> str | None:
    """In the latest look; None if the field has gone."""
    node = work.scene.by_id.get(field.id)
    return node.value if node else None


def _letters(text: str) -> str:
    return "".join(char for char in text.casefold() if char.isalnum())
