"""A batch's files: its tasks as JSON lines or a table's rows, and its results. docs/batches.md describes them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Set
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.core.user_files import StrictModel, VersionedModel, error_at_line, first_error, read_text
from mio_cua.records.format import RunStatus, Usage

MAX_BYTES, MAX_TASKS = 16 << 20, 100_000
_SEP_LINE = re.compile(r'"?sep=([^\w "\n])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)  # Excel's way to name it
_FIRST_DELIMITER = re.compile(r'\s*(?:"[^"]*"|[^,;\t\n"])*([,;\t])')  # by the locale, Excel uses any of them


class BatchLine(StrictModel):
    id: str | None = Field(None, max_length=200)
    instruction: str | None = None
    routine: Path | None = None
    variables: dict[str, str] = Field(default_factory=dict)
    expect: list[str] | str = Field(default_factory=list)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if bool(self.instruction and self.instruction.strip()) == bool(self.routine):
            raise ValueError(tr("a task needs either instruction or routine"))
        return self


class BatchOutcome(VersionedModel):
    """A line of the results."""

    id: str
    status: RunStatus | Literal["KILLED"]
    summary: str
    verified: bool = False
    doubts: list[str] = Field(default_factory=list)
    steps: int | None = None  # not known after a crash
    duration: float = 0
    usage: Usage = Field(default_factory=Usage)
    variables: dict[str, str] = Field(default_factory=dict)
    task_id: str | None = None
    artifacts: str | None = None
    started: str
    key: str  # which task it is
    digest: str  # of what the task said


def _text(path: Path, encoding: str | None) -> io.StringIO:
    return io.StringIO(read_text(path, MAX_BYTES, encoding), newline=None)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(tr('"{key}" is given twice', key=key))
        values[key] = value
    return values


def check_count(path: Path, tasks: int) -> None:
    if tasks > MAX_TASKS:
        raise UsageError("{path} holds more than {limit} tasks.", path=path, limit=MAX_TASKS)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, BatchLine]]:
    """Yield each task with its line number. Numbers in the JSON stay as they are written."""
    lines = _text(path, encoding).readlines()
    check_count(path, sum(not line.isspace() for line in lines))
    for number, text in enumerate(lines, 1):
        try:
            if text := text.strip():
                data = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_without_duplicates)
                yield number, BatchLine.model_validate(data)
        except ValidationError as error:
            raise error_at_line(path, number, first_error(error)[1]) from None
        except json.JSONDecodeError as error:
            why, found = error.msg.removesuffix(" at"), text[error.pos : error.pos + 12]
            why = tr("a line must be one whole JSON object; {why} at {found!a}", why=why, found=found)
            raise error_at_line(path, number, why) from None
        except (ValueError, RecursionError) as error:
            raise error_at_line(path, number, error) from None


def read_rows(
    path: Path, expected: Set[str] = frozenset(), encoding: str | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's first line number, and its cells by heading. Every cell stays text.

    The `expected` headings, in lower case, tell a title from the table under it.
    """
    text = _text(path, encoding).getvalue()
    declared = _SEP_LINE.match(text)
    delimiter = declared or _FIRST_DELIMITER.match(text)
    lines = io.StringIO(text[declared.end() :] if declared else text)  # its line stays, empty, and is counted
    rows = csv.reader(lines, delimiter=delimiter[1] if delimiter else ",", strict=True, skipinitialspace=True)
    headings: list[str] = []
    number = 1
    try:
        for cells in rows:
            if not headings:
                headings = [cell.strip() for cell in cells] if "".join(cells).strip() else []
                if headings and expected.isdisjoint(map(str.lower, headings)):
                    _refuse_title(text, rows.line_num, expected)
                _without_duplicates([(heading.lower(), "") for heading in headings if heading])
            elif "".join(cells).strip():
                yield number, _by_heading(headings, cells)
            number = rows.line_num + 1
    except (csv.Error, ValueError) as error:
        raise error_at_line(path, number, error) from None


def _refuse_title(text: str, after: int, expected: Set[str]) -> None:
    """Refuse a title above the headings. Skipping it could drop the first rows of a table that has none."""
    for number, line in enumerate(text.split("\n")[after:], after + 1):
        if any(cell.strip(' "').lower() in expected for cell in re.split(r"[,;\t]", line)):
            why = tr("this looks like a title; delete what is above the headings on line {line}", line=number)
            raise ValueError(why)


def _by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    if len(headings) > 1 and [cell.strip() for cell in cells] == headings:
        raise ValueError(tr("this line repeats the headings; delete it"))
    named = {heading: cell.strip(" \xa0\u3000") for heading, cell in zip(headings, cells, strict=False) if heading}
    unnamed = [cell for index, cell in enumerate(cells) if not "".join(headings[index : index + 1])]
    if len(named) < (wanted := sum(map(bool, headings))) or "".join(unnamed).strip():
        raise ValueError(tr("its {cells} cells don't fit the {headings} headings", cells=len(cells), headings=wanted))
    return named
