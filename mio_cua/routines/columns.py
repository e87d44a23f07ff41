"""Finds a text's column. A customer's name under "Referred by" doesn't make that row hers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mio_cua.routines.context import has_words, outline, peers
from mio_cua.scene.graph import ROW_PARTS, Node, Scene

_SLACK = 4  # pixels
_POSITION = re.compile(r"[A-Z]{0,3}[\d:]{1,7}")
ROW_NUMBER = re.compile(r"#?\d{1,3}\.?")


@dataclass(frozen=True)
class Table:
    """The texts that line up with those of one row, as columns from the left."""

    scene: Scene
    cell: Node
    rows: Sequence[Sequence[Node]]
    columns: Sequence[Sequence[Node]]

    @property
    def number(self) -> int:
        """The cell's column, from 1."""
        return next(number for number, column in enumerate(self.columns, 1) if self.cell in column)

    @property
    def heading(self) -> str:
        headings = [node for node in self._above() if node.role == "header" and _overlap(node, self.cell)]
        headings = [node for node in headings if node.ref or len(node.text) > 2]  # pixels may give a piece of one
        return max(headings, key=lambda node: (node.box.top, _overlap(node, self.cell))).text if headings else ""

    @property
    def holds_records(self) -> bool:
        """Whether the cell belongs to its column, as a file's icon, a calendar's day or a sheet's "B2" doesn't."""
        shared = set.intersection(*({node.text for node in row if node.text} for row in self.rows))
        has_headings = any(node.role == "header" and _overlap(node, self.cell) for node in self._above())
        return not _POSITION.fullmatch(self.cell.text) and (has_headings or (len(self.rows) > 2 and bool(shared)))

    def is_recorded_column(self, number: int, heading: str, recorded: str, guessed: bool) -> bool:
        """Return whether the cell is in the column in which `recorded` stood. `guessed` is for one from pixels."""
        if (under := self._is_under(heading)) is not None:
            return under
        if number == self.number or number > len(self.columns):
            return number == self.number or self.is_likely_column(recorded)
        # Pixels don't tell a side panel from a column, so there only a column of the same kind is a rival.
        return (guessed or not self.cell.ref) and not self._is_rival(self.columns[number - 1], recorded)

    def is_likely_column(self, recorded: str) -> bool:
        """Return whether the column is likely the recorded one. The first column of its kind names the rows."""
        own = self.columns[self.number - 1]
        earlier = [column for column in self.columns[: self.number - 1] if self._is_rival(column, recorded)]
        later = [column for column in self.columns[self.number :] if _has(column, recorded)]
        if not earlier:
            return _has(own, recorded) or not (later and all(map(_is_distinct, (own, *later))))
        if any(_has(column, recorded) for column in earlier) or not _has(own, recorded):
            return False
        return _is_distinct(own) or not any(map(_is_distinct, earlier))

    def _above(self) -> list[Node]:
        return [node for node in peers(self.cell, self.scene) if node.box.center[1] < self.cell.box.top and node.text]

    def _is_under(self, heading: str) -> bool | None:
        """Return whether the cell is under the heading, or None if that is out of view or the cell has none."""
        above = self._above()
        named = [node for node in above if outline(node.text) == outline(heading) and node.role not in ROW_PARTS]
        if not (heading and named):
            return None
        lowest = max(named, key=lambda node: (node.role == "header", node.box.top))
        line = [node for node in above if node.box.same_row(lowest.box) and _overlap(node, self.cell)]
        if line and outline(max(line, key=lambda node: _overlap(node, self.cell)).text) == outline(heading):
            return True
        return False if line and lowest.ref else None

    def _is_rival(self, column: Sequence[Node], recorded: str) -> bool:
        kinds = {_kind(recorded), _kind(self.cell.text)}
        return any(_kind(node.text) in kinds and not node.text.endswith((":", "：")) for node in column)


def table_of(cell: Node, scene: Scene) -> Table:
    """Return the table around a text. It has one row where nothing lines up with that."""
    scroller = _scroller(cell, scene)
    nodes = [node for node in peers(cell, scene) if not scroller or scroller.box.contains(node.box.center)]
    own = [cell, *(node for node in nodes if node.box.same_row(cell.box))]
    rows = [own]
    for other in nodes:
        if other.role != "header" and _lines_up(other, cell) and not other.box.same_row(cell.box):
            row = [node for node in nodes if node.box.same_row(other.box)]
            if sum(any(_lines_up(node, mine) for node in row) for mine in own) > 1:
                rows.append(row)
    columns = [[cell]]
    for node in {node.id: node for row in rows for node in row if node is not cell and has_words(node)}.values():
        column = next((column for column in columns if _overlap(column[0], node)), None)
        if column is None:
            columns.append([node])
        elif not any(node.box.same_row(other.box) for other in column):
            column.append(node)

    def is_stable(column: Sequence[Node]) -> bool:
        """Skip badges, which come and go, and row numbers, which the tree may lack."""
        numbers_rows = all(ROW_NUMBER.fullmatch(node.text) for node in column) and not cell.text.isdecimal()
        return column[0] is cell or (2 * len(column) >= len(rows) and not numbers_rows)

    return Table(scene, cell, rows, sorted(filter(is_stable, columns), key=lambda column: column[0].box.left))


def _scroller(node: Node, scene: Scene) -> Node | None:
    """Return the table or list that the node is in. A side panel beside that is no column of it."""
    around = [n for n in scene.nodes if n.role in ("table", "list", "document") and n.surface == node.surface and n.ref]
    return min((n for n in around if n.box.contains(node.box.center)), key=lambda n: n.box.area, default=None)


def _overlap(one: Node, other: Node) -> int:
    return max(0, min(one.box.right, other.box.right) - max(one.box.left, other.box.left))


def _lines_up(one: Node, other: Node) -> bool:
    a, b = one.box, other.box
    return min(abs(a.left - b.left), abs(a.right - b.right), abs(a.center[0] - b.center[0])) <= _SLACK


def _kind(text: str) -> tuple[bool, ...]:
    """Classify the text as an address, a code, a number, a word or a phrase."""
    has_digit = bool(re.search(r"\d", text))
    return "@" in text, has_digit, bool(re.search(r"[^\W\d]", text)), " " in text.strip() and not has_digit


def _has(column: Sequence[Node], text: str) -> bool:
    return any(outline(node.text) == outline(text) for node in column)


def _is_distinct(column: Sequence[Node]) -> bool:
    return len({outline(node.text) for node in column}) == len(column)
