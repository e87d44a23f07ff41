"""Which node a text names, and whether a text is on the screen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import caption, element, scene_of, shape

from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import contains_text, literal, matches, normalize, wildcard_for
from mio_cua.scene.targets import NotFound, Query, find, showing


def rows(names):
    return [
        part
        for n, name in enumerate(names)
        for part in (element("text", name, 0, 30 * n), element("button", "Delete", 200, 30 * n))
    ]


def buttons(*names):
    return scene_of(*(element("button", name, 0, 30 * n) for n, name in enumerate(names)))


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (["save", "Save", "Save As"], "Save", "Save"),
        (["SAVE", "Save As"], "save", "SAVE"),
        (["Save As…", "Open"], "save*", "Save As…"),
        (["Save\tCtrl+S", "Save As"], "Save", "Save\tCtrl+S"),
        (["New tab Ctrl+T", "New tab group"], "New tab", "New tab Ctrl+T"),
        (["Bold (Ctrl+B)"], "bold", "Bold (Ctrl+B)"),
        (["Name *", "Name of pet"], "Name", "Name *"),
        (["a*b", "a and b"], "a*b", "a*b"),
        (["Use Excel 2007-365!", "Use ODF Format!"], "Use Excel*", "Use Excel 2007-365!"),
        (["保存(S)...", "保存全部"], "保存", "保存(S)..."),
    ],
)
def test_exact_then_any_case_then_a_wildcard(names, text, found):
    assert find(buttons(*names), Query(text), "click").text == found


def test_a_part_of_a_long_caption_is_aimed_at_where_it_stands():
    scene = scene_of(caption("Back Next Quit", 0, 0, 140))
    assert [find(scene, Query(word), "click").ink.center[0] for word in ("Back*", "*next*", "*Quit")] == [
        20,
        70,
        120,
    ]


def test_a_tie_or_a_miss_lists_the_near_ones():
    with pytest.raises(ActionError, match=r'matches 2 nodes: \[1\] button "Save As", \[2\] button "Save All"'):
        find(buttons("Save As", "Save All"), Query("Save*"), "click")
    with pytest.raises(NotFound, match=r'Nearest: \[2\] button "Cancel"'):
        find(buttons("OK", "Cancel"), Query("Cancle"), "click")


def test_a_disabled_exact_match_does_not_pass_the_click_to_a_partial_one():
    scene = scene_of(element("button", "Save", 0, 0, states=["disabled"]), element("button", "Save As", 0, 40))
    with pytest.raises(NotFound, match="is disabled"):
        find(scene, Query("Save"), "click")


def test_near_takes_the_row_and_never_a_neighbours():
    table = rows(["Invoice 17", "Invoice 7", "Invoice 70"])
    assert find(scene_of(*table), Query("Delete", near="Invoice 7"), "click").box.top == 30
    for without in (table[:2] + table[4:], table[:3] + table[4:]):  # the row, or only its button
        with pytest.raises(NotFound):
            find(scene_of(*without), Query("Delete", near="Invoice 7"), "click")


@pytest.mark.parametrize("whole", ["56088", "156", "5.6", "56.5", "0.56", "-56", "1,056", "56,000"])
def test_never_part_of_a_number(whole):
    assert not contains_text(whole, "56")


@pytest.mark.parametrize(
    ("whole", "part"),
    [("Total: 56.", "56"), ("56,088", "56088"), ("７", "7"), ("A-56", "56"), ("共56个", "56"), ("−5", "-5")],
)
def test_a_whole_number_is_found(whole, part):
    assert contains_text(whole, part)


def test_a_phrase_is_found_across_a_row():
    assert showing(scene_of(caption("Total:", 0, 0), caption("42", 100, 0)), "Total: 42")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Deactivate", "Activate"),
        ("Romania", "Oman"),
        ("Dan Wu Jr", "Dan Wu"),
        ("INV-100A", "INV-100"),
        ("Report (1)", "Report"),
        ("Plan (A)", "Plan"),
        ("报告(1)", "报告"),
        ("保存(A)", "保存(S)"),
        ("取消订阅", "订阅"),
        ("Room F1", "Room"),
        ("C++", "C"),
        ("Anna", "Ann *"),
        ("Ann", "Ann *"),
        ("6 + 7", "6*7"),
        ("Anything", "*"),
        ("Link to us", "link"),
    ],
)
def test_a_part_alone_never_matches(name, text):
    for node in (element("link", name, 0, 0), caption(name, 0, 0)):
        with pytest.raises(NotFound):
            find(scene_of(node), Query(text), "click")


def test_a_refusal_shows_the_wildcard_that_would_match():
    with pytest.raises(NotFound, match=r'"Use Excel\*" would match "Use Excel 2007"'):
        find(buttons("Use Excel 2007", "Cancel"), Query("Use Excel"), "click")
    with pytest.raises(NotFound, match=r'"\*Ann Lee\*" would match "Joann Leeds"'):
        find(scene_of(*rows(["Joann Leeds"])), Query("Delete", near="Ann Lee"), "click")


WORDS = st.text("abÉ你 -", min_size=1, max_size=6).filter(str.strip)


@given(WORDS, WORDS, WORDS)
def test_the_wildcard_that_is_suggested_matches(before, text, after):
    name = f"x{before}{text}{after}"
    assert not matches(name, text)
    assert matches(name, wildcard_for(name, text))


@given(st.text("ab*", min_size=1, max_size=5), st.text("ab", min_size=1, max_size=5))
def test_a_star_in_a_value_is_no_wildcard(value, name):
    assert matches(value, literal(value))
    assert matches(name, literal(value)) == (normalize(name) == normalize(value))


def test_many_wildcards_end_on_a_long_text():
    assert not contains_text("a " * 200_000, "a*a*a*a*a*a*b")
    assert not matches("a" * 20_000, "*a*a*a*a*a*a*b")


def test_a_field_is_not_named_by_what_was_typed_into_it():
    typed = element("field", "", 0, 0, value="Guinea", states=["focused"])
    name_box = element("field", "Name Box", 0, 40, value="A1")
    scene = scene_of(typed, name_box, element("field", "", 0, 80, value="A2:F301"))
    for text, action in (("Guinea", "click"), ("A1", "type"), ("A1", None), ("A2", None)):
        with pytest.raises(NotFound):
            find(scene, Query(text), action)
    assert find(scene, Query("Guinea"), "type").value == "Guinea"


def test_a_line_is_read_by_its_whole_label():
    scene = scene_of(element("textarea", "", 0, 0, value="Pineapples: 3\nApples: 21"))
    assert find(scene, Query("Apples"), None)
    for text, action in (("Pine", None), ("Apples", "click")):
        with pytest.raises(NotFound):
            find(scene, Query(text), action)


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ("Invoice 7: unpaid", "paid"),
        ("Disconnected", "connected"),
        ("INV-100A", "INV-100"),
        ("Guinea-Bissau", "Guinea"),
        ("It can't", "can"),
        ("Record not saved", "saved"),
        ("It couldn’t be saved", "saved"),
        ("No changes were saved", "saved"),
        ("Not yet paid", "paid"),
        ("未成功", "成功"),
        ("没有保存成功", "成功"),
        ("保存失败", "保存"),
        ("保存できませんでした", "保存"),
        ("저장되지 않았습니다", "저장"),
        ("Nicht gespeichert", "gespeichert"),
        ("Le fichier n'a pas été enregistré", "enregistré"),
        ("No se ha guardado", "guardado"),
        ("Файл не найден", "найден"),
        ("Saved\nthe file", "Saved*file"),
    ],
)
def test_never_part_of_a_word_nor_its_negation(whole, part):
    assert not contains_text(whole, part)


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ("Record saved.", "saved"),
        ("Record not saved", "not saved"),
        ("Not saved at 9, saved at 10", "saved"),
        ("Cannot open report.txt", "report.txt"),
        ("no\nmaybe", "maybe"),
        ("Order no 5", "5"),
        ("保存成功", "成功"),
        ("已保存PDF文件", "PDF"),
        ("저장되었습니다", "저장"),
        ("Saving done", "Sav*"),
        ("Saved 12 rows", "Saved * rows"),
        ("6*7", "6*7"),
        ("one\ntwo", "one two"),
    ],
)
def test_whole_words_are_found(whole, part):
    assert contains_text(whole, part)


def test_a_negation_in_a_node_of_its_own_counts():
    words = [element("text", word, 44 * n, 0, 40) for n, word in enumerate(["Record", "not", "saved"])]
    assert not showing(scene_of(*words), "saved")
    assert showing(scene_of(*words), "not saved")
    assert showing(scene_of(element("text", "No", 0, 0, 40), element("text", "saved", 90, 0)), "saved")


def test_from_pixels_a_neighbours_button_that_looks_like_a_field_is_not_near():
    row = caption("Order 700", 0, 6), shape("field", 100, 0, 180, 26), caption("Apply", 108, 6, 40)
    scene = scene_of(*row, caption("Order 70", 0, 46), shape("field", 90, 40, 300, 26), caption("Allow", 200, 46))
    assert find(scene, Query("Apply", near="Order 700"), "click")
    with pytest.raises(NotFound):
        find(scene, Query("Apply", near="Order 70"), "click")
