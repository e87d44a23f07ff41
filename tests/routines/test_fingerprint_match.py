"""A fingerprint finds its target after a change, and never a look-alike."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import MAIN, caption, element, scene_of, shape

from mio_cua.perception.capture import Capture
from mio_cua.perception.scene_builder import Observation
from mio_cua.routines.fingerprint_match import FingerprintSearch, surfaces_at
from mio_cua.routines.format import Fingerprint
from mio_cua.routines.generate.fingerprints import fingerprint_of, location_of
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.scene.targets import NotFound
from mio_cua.vision.images import Frame


def text(words, left, top, tree):
    return element("text", words, left, top, 90, 18) if tree else caption(words, left, top, 90, 18)


def button(words, left, top, tree, **fields):
    return (
        element("button", words, left, top, 60, 22, **fields) if tree else caption(words, left, top, 60, 18, "button")
    )


def found(mark, scene, image=None, picture=None):
    look = Observation(scene, Capture(), None if image is None else Frame(image, MAIN.box))
    try:
        return FingerprintSearch(mark, look, scene.surfaces, "click", True).resolve(picture, lambda: None).node
    except NotFound:
        return None


def mark_at(scene, left, top):
    return fingerprint_of(scene.node_at((left + 5, top + 5)), scene, ())


def table(rows, tree, numbered):
    parts = [text("Invoices", 10, 10, tree)]
    for place, (state, name) in enumerate(rows):
        cells = [str(place + 1)] * numbered + [state, name]
        parts += [text(cell, 10 + 120 * column, 60 + 40 * place, tree) for column, cell in enumerate(cells)]
        parts.append(button("Pay", 500, 60 + 40 * place, tree))
    return scene_of(*parts)


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["Open", "Due"]),
        st.sampled_from(["Bill 7", "Bill 17", "Bill 71", "Bill 7 (copy)", "账单 7", "Bill 7 (1)", "Bill 7 (2)"]),
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda row: row[1],
)


@given(ROWS, ROWS, st.booleans(), st.booleans(), st.booleans())
def test_a_rows_button_is_found_in_its_own_row_or_not_at_all(then, now, tree_then, tree_now, numbered):
    node = found(mark_at(table(then, tree_then, numbered), 500, 60), table(now, tree_now, numbered))
    row = node and now[(node.box.top - 60) // 40]
    assert row is None or row[1] == then[0][1]
    assert row or then[0] not in now


@pytest.mark.parametrize("tree", [True, False])
def test_a_cards_button_goes_with_its_heading(tree):
    def cards(*names, without=None):
        headings = [text(name, 10, 20 + 90 * place, tree) for place, name in enumerate(names)]
        buttons = [button("Save", 10, 50 + 90 * place, tree) for place, name in enumerate(names) if name != without]
        return scene_of(*headings, *buttons)

    mark = mark_at(cards("Billing", "Shipping"), 10, 50)
    assert found(mark, cards("Returns", "Shipping", "Billing")).box.top == 230
    assert found(mark, cards("Billing", "Shipping", without="Billing")) is None


@pytest.mark.parametrize("tree", [True, False])
def test_look_alikes_side_by_side_must_stand_as_they_stood(tree):
    def people(*names, without=None):
        labels = [text(name, 10 + 200 * place, 50, tree) for place, name in enumerate(names)]
        buttons = [button("Edit", 110 + 200 * place, 50, tree) for place, name in enumerate(names) if name != without]
        return scene_of(*labels, *buttons)

    mark = mark_at(people("Ann", "Bob"), 110, 50)
    assert found(mark, people("Ann", "Bob")).box.left == 110
    assert [found(mark, people("Ann", "Bob", without="Ann")), found(mark, people("Bob", "Ann"))] == [None, None]


@pytest.mark.parametrize("tree", [True, False])
def test_what_takes_a_lone_buttons_place_is_not_it(tree):
    around = [button("Open", 10, 10, tree), button("Print", 200, 10, tree)]
    mark = mark_at(scene_of(*around, button("Save", 100, 10, tree)), 100, 10)
    assert found(mark, scene_of(*around, button("Save", 300, 10, tree), button("Erase", 100, 10, tree))).box.left == 300
    assert found(mark, scene_of(*around, button("Save As", 100, 10, tree))) is None
    assert found(mark, scene_of(text("Password", 10, 50, tree), button("Save", 100, 10, tree))) is None


def ledger(rows, tree, headings=()):
    parts = [element("header", words, 10 + 120 * n, 20, 90, 18) for n, words in enumerate(headings)]
    for place, row in enumerate(rows):
        parts += [text(cell, 10 + 120 * n, 60 + 40 * place, tree) for n, cell in enumerate(row) if cell]
        parts.append(button("Pay", 600, 60 + 40 * place, tree))
    return scene_of(*parts)


def row_found(mark, scene, who, recorded="Bob Ray"):
    columns = tuple(column.model_copy(update={"text": who}) for column in mark.columns)
    mark = mark.model_copy(update={"row": (who,), "columns": columns})
    try:
        search = FingerprintSearch(
            mark, Observation(scene, Capture(), None), scene.surfaces, "click", True, (), {who: recorded}
        )
        return (search.resolve(None, lambda: None).node.box.top - 60) // 40
    except NotFound:
        return None


PEOPLE = [("Bob Ray", "none"), ("Cy Dow", "Eve Fox"), ("Al Stone", "Cy Dow"), ("", "Di Marsh"), ("Jo King", "none")]


@pytest.mark.parametrize("tree", [True, False])
@pytest.mark.parametrize("has_columns", [True, False])
@pytest.mark.parametrize("numbered", [True, False])
def test_a_name_in_another_column_does_not_make_the_row_its_own(tree, has_columns, numbered):
    then = ledger(PEOPLE, tree)
    mark = fingerprint_of(then.node_at((605, 65)), then, (), "Bob Ray")
    mark.columns = mark.columns if has_columns else ()

    def rows(people, *names):
        scene = ledger([(str(n + 1), *row) if numbered else row for n, row in enumerate(people)], tree)
        return [row_found(mark, scene, name) for name in names]

    assert rows(PEOPLE, "Cy Dow", "Eve Fox", "Di Marsh", "none", "Jo King") == [1, None, None, None, 4]
    assert rows(PEOPLE[1:2], "Eve Fox", "Cy Dow") == [None, 0]
    assert rows([("Ed Nash", "Bob Ray"), ("Ty Cobb", "none"), *PEOPLE[1:]], "Bob Ray", "Eve Fox") == [None, None]


@pytest.mark.parametrize("tree", [True, False])
@pytest.mark.parametrize("has_columns", [True, False])
def test_a_row_may_be_known_by_a_later_column(tree, has_columns):
    people = [("Order 17", "Ann Lee", "Bob Ray"), ("Order 18", "Cy Dow", "Eve Fox")]
    scene = ledger(people, tree)
    for recorded, rows in (("Ann Lee", [1, None]), ("Bob Ray", [None, 1])):
        mark = fingerprint_of(scene.node_at((605, 65)), scene, (), recorded)
        mark.columns = mark.columns if has_columns else ()
        assert [row_found(mark, scene, who, recorded) for who in ("Cy Dow", "Eve Fox")] == rows


def test_a_column_that_has_moved_is_known_by_its_heading():
    then = ledger(PEOPLE, True, ["Customer", "Referred by"])
    mark = fingerprint_of(then.node_at((605, 65)), then, (), "Bob Ray")
    now = ledger([row[::-1] for row in PEOPLE], True, ["Referred by", "Customer"])
    assert [row_found(mark, now, who) for who in ("Cy Dow", "Eve Fox")] == [1, None]


@pytest.mark.parametrize("tree", [True, False])
def test_an_icon_may_move_to_any_column(tree):
    def icons(*names):
        return scene_of(*(text(name, 10 + 120 * (n % 3), 60 + 80 * (n // 3), tree) for n, name in enumerate(names)))

    names = [f"report {number}.txt" for number in range(9)]
    assert found(mark_at(icons(*names), 10, 60), icons(*names[::-1])).text == "report 0.txt"


def test_the_tick_of_a_lists_only_row_goes_with_that_row():
    def only(name):
        heads = [element("header", title, 10 + 100 * n, 20) for n, title in enumerate(("All", "Item", "Sum"))]
        return scene_of(*heads, element("checkbox", "Select", 10, 50, 18, 18), text(name, 110, 50, True))

    mark = mark_at(only("Bill 7"), 10, 50)
    assert (found(mark, only("Bill 7")).role, found(mark, only("Bill 8"))) == ("checkbox", None)


def test_a_disabled_target_and_plain_text_of_its_name_are_waited_out():
    mark = mark_at(scene_of(button("Save", 100, 10, True)), 100, 10)
    assert found(mark, scene_of(button("Save", 100, 10, True, states=["disabled"]))) is None
    assert found(mark, scene_of(text("Save", 100, 10, True), caption("Save", 300, 300))) is None


def test_another_question_in_the_same_dialog_is_another_place():
    dialog = Window("d", "Question", Box(100, 100, 300, 200), kind="dialog", owner="w", modal=True)

    def asking(words):
        parts = element("text", words, 110, 110, surface="d"), element("button", "OK", 110, 200, surface="d")
        return scene_of(*parts, surfaces=(MAIN, dialog))

    place = location_of(asking("Archive bill 7?"), None, takes_keys=True)
    assert surfaces_at(place, asking("Archive bill 7?")) == [dialog]
    for other in (asking("Archive bill 71?"), scene_of(button("OK", 110, 200, True))):
        with pytest.raises(NotFound, match="belongs in"):
            surfaces_at(place, other)
    with pytest.raises(NotFound, match="Question"):
        surfaces_at(location_of(scene_of(), None, takes_keys=True), asking("Quit?"), for_keys=dialog)


def drawn(*texts):
    image = np.full((600, 800, 3), 240, np.uint8)
    for words, left in texts:
        cv2.putText(image, words, (left + 2, 66), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    return image


def test_pixels_find_what_is_misread_or_has_no_name_but_not_what_says_something_else():
    picture, mark = drawn(("Confirm", 100))[50:72, 100:175], Fingerprint(role="button", name="Confirm", guessed=True)
    assert found(mark, scene_of(caption("Confrm", 300, 50, 75, 22)), drawn(("Confirm", 300)), picture).box.left == 300
    assert found(mark, scene_of(caption("Confirm all", 300, 50, 110, 22)), drawn(("Confirm all", 300)), picture) is None
    icons = scene_of(shape("icon button", 100, 48, 26, 26), shape("icon button", 300, 48, 26, 26))
    picture, mark = drawn(("@", 100))[48:74, 98:124], Fingerprint(role="button", guessed=True, picture="1.png")
    assert found(mark, icons, drawn(("#", 100), ("@", 300)), picture).box.left == 300
    assert found(mark, scene_of(shape("icon button", 100, 48, 26, 26)), drawn(("#", 100)), picture) is None


def test_a_point_on_a_canvas_goes_by_its_picture_or_by_a_canvas_of_the_same_size():
    def point(mark, width, image, picture=None):
        scene = scene_of(element("canvas", "", 20, 20, width, 300))
        return (
            FingerprintSearch(mark, Observation(scene, Capture(), Frame(image, MAIN.box)), [MAIN], "click", True)
            .resolve(picture, lambda: None)
            .point
        )

    blank = Fingerprint(role="canvas", at=(90, 40), size=(500, 300))
    assert point(blank, 500, drawn()) == (110, 60)
    with pytest.raises(NotFound):
        point(blank, 600, drawn())
    marked, picture = blank.model_copy(update={"picture": "1.png"}), drawn(("@", 100))[36:84, 86:134]
    assert point(marked, 600, drawn(("@", 300)), picture) == pytest.approx((310, 60), abs=2)
    with pytest.raises(NotFound):
        point(marked, 500, drawn(("#", 100)), picture)
