"""A fingerprint finds its target after a change, and never a look-alike."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import MAIN, caption, element, scene_of, shape

from mio_cua.formats.routine import Fingerprint
from mio_cua.perception.glance import Glance
from mio_cua.perception.sight import Look
from mio_cua.records.routines.fingerprints import fingerprint_of, place_of
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.scene.targets import NotFound
from mio_cua.tools.recognising import Search, surfaces_at
from mio_cua.vision.images import Frame


def text(words, left, top, tree):
    return element("text", words, left, top, 90, 18) if tree else caption(words, left, top, 90, 18)


def button(words, left, top, tree, **fields):
    return (
        element("button", words, left, top, 60, 22, **fields) if tree else caption(words, left, top, 60, 18, "button")
    )


def found(mark, scene, image=None, picture=None):
    look = Look(scene, Glance(), None if image is None else Frame(image, MAIN.box))
    try:
        return Search(mark, look, scene.surfaces, "click", True).aim(picture, lambda: None).node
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

    place = place_of(asking("Archive bill 7?"), None, takes_keys=True)
    assert surfaces_at(place, asking("Archive bill 7?")) == [dialog]
    for other in (asking("Archive bill 71?"), scene_of(button("OK", 110, 200, True))):
        with pytest.raises(NotFound, match="belongs in"):
            surfaces_at(place, other)
    with pytest.raises(NotFound, match="Question"):
        surfaces_at(place_of(scene_of(), None, takes_keys=True), asking("Quit?"), for_keys=dialog)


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
            Search(mark, Look(scene, Glance(), Frame(image, MAIN.box)), [MAIN], "click", True)
            .aim(picture, lambda: None)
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
