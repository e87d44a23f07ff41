from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mio_cua.scene.geometry import Box
from mio_cua.scene.stitching import ListLine, as_text, best_fit, fits, stitch

AREA = Box(100, 50, 400, 400)
AROUND = [ListLine("Title", Box(120, 10, 50, 14)), ListLine("ok", Box(10, 200, 20, 14))]


def view(texts, pitch, offset):
    placed = [ListLine(text, Box(120, 60 + n * pitch - offset, 8 * len(text), 14)) for n, text in enumerate(texts)]
    return [*AROUND, *(line for line in placed if line.box.share_in(AREA) == 1)]


@given(
    st.lists(st.sampled_from(["ok", "ok", "ok", "thanks", None]), min_size=25, max_size=90),
    st.integers(20, 45),
    st.integers(50, 250),
)
def test_a_list_comes_back_whole_however_its_lines_repeat(choices, pitch, stride):
    texts = [text or f"message {n}" for n, text in enumerate(choices)]
    texts[-8::2] = ["a", "b", "c", "d"]  # by which the last, short scroll is known
    end = len(texts) * pitch + 10 - AREA.height
    offsets = [*range(0, end - 10, stride), end]
    views = [view(texts, pitch, offset) for offset in offsets]
    shifts = [best_fit(fits(upper, lower, AREA), stride + 10)[0].shift for upper, lower in pairwise(views)]
    assert as_text(stitch(views, shifts, AREA)).split("\n") == texts


def test_columns_are_parted_by_tabs_and_words_by_spaces():
    row = [ListLine(text, Box(left, 0, 40, 14)) for text, left in (("c", 300), ("a", 0), ("b", 50))]
    assert as_text([ListLine("below", Box(160, 30, 40, 14)), *row], indent=True) == f"a b\tc\n{' ' * 10}below"
