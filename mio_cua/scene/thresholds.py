"""Names the thresholds by which nodes are made and related. Read a length in `_px` from the `scaled` table."""

from dataclasses import dataclass
from typing import TypeVar

from mio_cua.scene.graph import fast_replace

T = TypeVar("T")


def scaled(table: T, scale: float) -> T:
    """Return the table with its `_px` fields, which are for a display at 100%, in physical pixels."""
    return fast_replace(table, **{name: round(n * scale) for name, n in vars(table).items() if name.endswith("_px")})


@dataclass(frozen=True)
class Fusion:
    """Matches pixels to the tree. benchmarks/reach.py and drift.py measure the result, with the tree."""

    sure: float = 0.9  # icons are often read as a letter, but seldom with this confidence
    sure_shape: float = 0.85
    sure_sign: float = 0.7  # a lone "=" or "%" has too little ink for more
    inside: float = 0.6  # shares of a box
    icon_inside: float = 0.8
    alias_inside: float = 0.9
    over_icons: float = 0.4
    overlap: float = 0.25
    same_text: float = 0.5  # shares of a text's letter pairs
    spanning_text: float = 0.7
    canvas_area: int = 8  # times that of a shape on it
    picture_area: int = 4  # times that of its caption
    control_lines: int = 8  # a taller element has more than one caption
    min_line_px: int = 12
    thumbnail_lines: int = 6  # an item that is so many times as high as its text is a picture of something else
    min_wrong_rows: int = 3


@dataclass(frozen=True)
class Layout:
    """Finds controls, labels and regions. benchmarks/accuracy.py and reach.py --no-tree measure the result."""

    inside: float = 0.6  # shares of a box
    cut: float = 0.2
    in_sidebar: float = 0.8
    sure_empty_frame: float = 0.88
    square: float = 1.6  # a frame's width by its height
    long: float = 16
    row_gap: float = 0.6  # line heights
    list_pitch: tuple[float, float] = 1.6, 5
    header_pitch: float = 4
    pitch_growth: float = 1.7  # a wider step ends a table
    sidebar_width: tuple[float, float] = 0.08, 0.36  # of the window's
    table_rows: float = 0.7  # of a sidebar's nodes: with so many level with others, it is a column
    min_items: int = 3
    label_chars: int = 48
    margin_px: int = 2
    indent_px: int = 3
    slack_px: int = 4
    space_px: int = 8
    row_px: int = 12
    label_left_px: int = 300  # how far from its field a label may be
    label_above_px: int = 60
    label_gap_px: int = 14
    label_indent_px: int = 16
    field_px: int = 64  # a taller one is a text area
    first_line_px: int = 32
    last_line_px: int = 20


@dataclass(frozen=True)
class Junk:
    """Tells readings from misreadings. benchmarks/junk.py measures what is left, and reach.py what is lost."""

    readable: float = 0.45  # confidences: below this, even a word is more likely a picture
    sure_word: float = 0.6
    sure_signs: float = 0.8
    lone_sign: float = 0.9
    min_company: int = 2
    company_px: int = 160
    min_ruled_px: int = 200
    left_margin_px: int = 56
    top_margin_px: int = 30


FUSION, LAYOUT, JUNK = Fusion(), Layout(), Junk()
