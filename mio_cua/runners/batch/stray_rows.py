"""Tells a table's records from its lines of totals, units and notes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from mio_cua.core.messages import tr
from mio_cua.core.textmatch import normalize

# What spreadsheets and people call such a line.
_WORDS = {
    "en": r"(?:grand |sub-? ?)?totals?|sum|total result",
    "zh": r"[合总總小共累]\s?[计計]|汇总|總和|总和",
    "ja": r"総計|集計",
    "ko": r"[합총소]\s?계|총합계?",
    "de": r"(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt|gesamtergebnis",
    "fr": r"sous-total|total général|totaux|somme",
    "es": r"total general|totales|suma",
    "pt": r"total geral|totais|soma",
    "it": r"totale(?: complessivo)?|totali|somma",
    "ru": r"итого|всего|(?:общий )?итог|сумма",
}
_MAX_SUSPECTS = 20  # each costs a pass over the table
_WORD = "|".join(_WORDS.values())
_LABEL = re.compile(rf"\W*(?:{_WORD})(?: ?\(.*\))?\W*")
_IN_LABEL = re.compile(rf"(?:{_WORD})\b.*|.*\b(?:{_WORD})\W*")  # "East Total", "Total for March"
_NUMBER = re.compile(r"[^\w-]{0,3}(-?\d[\d.,' ]{0,20}?)(?:[.,](\d\d?))?(?: ?[^\d\s.,]{1,3})?")


def stray_row(rows: Sequence[Sequence[str]]) -> tuple[int, str] | None:
    """Return the index of a row that is no record, and what it looks like."""
    if (total := _total_row(rows)) is not None:
        return total, tr("a line of totals")
    if len(rows) > 2 and _is_units(rows[0], rows[1:]):
        return 0, tr("a line of units")
    if len(rows) > 2 and _is_note(rows[-1], rows[:-1]):
        return len(rows) - 1, tr("a note under the table")
    return None


def _is_units(row: Sequence[str], records: Sequence[Sequence[str]]) -> bool:
    """Return whether it has a word over a column of numbers, and nothing in a column that every record fills."""
    columns = [(cell, column) for cell, *column in zip(row, *records, strict=True) if all(column)]
    over_numbers = [cell for cell, column in columns if all(_number(other) is not None for other in column)]
    return any(cell and not re.search(r"\d", cell) for cell in over_numbers) and not all(cell for cell, _ in columns)


def _is_note(row: Sequence[str], records: Sequence[Sequence[str]]) -> bool:
    """Return whether it has only a first cell, which is far longer than any above it, under full rows."""
    is_long = len(row[0]) > 2 * max(len(record[0]) for record in records) and " " in row[0]
    return is_long and len(row) > 1 and not any(row[1:]) and all(map(all, records))


def _total_row(rows: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the first row that sums up others. The word isn't enough: a customer may be called Total."""
    always_filled = [sum(not cell for cell in column) <= 1 for column in zip(*rows, strict=True)]
    suspects = []
    for index, row in enumerate(rows if len(rows) > 1 else ()):
        label = normalize(next((cell for cell in row if cell and _number(cell) is None), ""))
        is_last = index == len(rows) - 1
        has_gap = any(filled and not cell for filled, cell in zip(always_filled, row, strict=True))
        if _LABEL.fullmatch(label) and (is_last or has_gap):
            return index
        if (is_last and has_gap and not label) or any(_IN_LABEL.fullmatch(normalize(cell[:80])) for cell in row):
            suspects.append(index)
    return next((index for index in suspects[-_MAX_SUSPECTS:] if _holds_a_sum(rows, index)), None)


def _holds_a_sum(rows: Sequence[Sequence[str]], index: int) -> bool:
    """Return whether a cell is the sum of some that are just above it, or just below it."""
    for column, cell in enumerate(rows[index]):
        if not (wanted := _number(cell)):
            continue
        for others in (reversed(rows[:index]), rows[index + 1 :]):
            total = Decimal(0)
            for count, other in enumerate(others, 1):
                total += _number(other[column]) or 0
                if total == wanted and count > 1:
                    return True
    return False


def _number(cell: str) -> Decimal | None:
    """Parse an amount, with a point or a comma before its cents."""
    found = _NUMBER.fullmatch(normalize(cell))
    return Decimal(f"{re.sub(r'[^0-9-]', '', found[1]) or 0}.{found[2] or 0}") if found and found[1].isascii() else None
