import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import MAIN, caption, element, scene_of

from mio_cua.core.redaction import Redactor, map_strings
from mio_cua.engine.selectors import ResolvedTarget, points_on
from mio_cua.scene.diff import diff
from mio_cua.scene.fusion import misplaced, tree_lags
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.scene.identity import Identities
from mio_cua.scene.targets import Query, find, find_window
from mio_cua.scene.text import scene_text

DIALOG = Window("d", "Save As", Box(300, 300, 300, 200), pid=7, kind="dialog", owner="w", modal=True)


def test_a_control_and_its_caption_are_one_node_with_both_names():
    scene = scene_of(
        element("button", "Seven", 10, 10),
        caption("7", 50, 15, 10),
        element("button", "OK", 110, 10),
        caption("OK", 120, 15),
    )
    assert [(node.names, node.source) for node in scene.nodes] == [(("Seven", "7"), "both"), (("OK",), "both")]
    assert find(scene, Query("7"), "click") == find(scene, Query("Seven"), "click")


@pytest.mark.parametrize("role", ["pane", "document", "canvas"])
def test_a_container_never_swallows_its_text(role):
    scene = scene_of(element(role, "Files", 0, 0, 400, 300), caption("report.txt", 20, 20))
    assert find(scene, Query("report.txt"), "click").source == "vision"


def test_a_password_never_enters_a_scene():
    scene = scene_of(element("password", "Password", 10, 10, value="hunter2"), caption("hunter2", 14, 14))
    assert "hunter2" not in json.dumps(scene.to_json())


def test_candidates_follow_role_and_state():
    scene = scene_of(
        element("field", "a", 0, 0),
        element("field", "b", 0, 40, states=["readonly"]),
        element("checkbox", "c", 0, 80),
        element("button", "d", 0, 120, states=["disabled"]),
    )
    assert [node.actions[3:] if node.actions else None for node in scene.nodes] == [("type",), (), ("check",), None]


def test_a_modal_dialog_blocks_its_window_and_the_diff_says_so():
    ids, save = Identities(), element("button", "Save", 10, 10)
    before = scene_of(save, ids=ids)
    after = scene_of(save, element("button", "Save", 320, 420, surface="d"), surfaces=(MAIN, DIALOG), ids=ids)
    assert find(after, Query("Save"), "click").surface == "d"
    assert diff(before, after) == ['dialog "Save As" opened']
    assert diff(after, before) == ['dialog "Save As" closed']


def test_the_diff_speaks_of_values_and_states():
    ids = Identities()
    before = scene_of(element("display", "", 0, 0, value="0"), element("checkbox", "Wrap", 0, 40), ids=ids)
    after = scene_of(
        element("display", "", 0, 0, value="7"), element("checkbox", "Wrap", 0, 40, states=["checked"]), ids=ids
    )
    assert diff(before, after) == ["display: 0 → 7", 'checkbox "Wrap": checked']


def test_pixels_alone_keep_the_display_apart_from_the_key_that_looks_like_it():
    ids, keys = Identities(), [caption(digit, 20 + 50 * n, 100, 10) for n, digit in enumerate("0789")]
    before = scene_of(caption("0", 200, 10, 10), *keys, ids=ids)
    after = scene_of(caption("7", 200, 10, 10), *keys, ids=ids)
    assert diff(before, after) == ["text: 0 → 7"]


def rows(names, top=0):
    return [
        caption(text, left, top + 30 * n)
        for n, name in enumerate(names)
        for text, left in ((name, 10), ("Delete", 200))
    ]


def id_by_row(scene):
    return {name.text: (name.id, button.id) for name, button in zip(scene.nodes[::2], scene.nodes[1::2], strict=True)}


@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 9), unique=True, min_size=2, max_size=8), st.integers(0, 90)),
        min_size=2,
        max_size=5,
    )
)
def test_ids_stay_with_their_rows_and_are_never_given_to_another(screens):
    ids, owners, last = Identities(), {}, {}
    for numbers, top in screens:
        now = id_by_row(scene_of(*rows([f"Invoice {n}" for n in numbers], top), ids=ids))
        for name, pair in now.items():
            assert last.get(name, pair) == pair
            assert owners.setdefault(pair[1], name) == name
        last = now


def test_a_reused_row_object_gets_a_new_id():
    ids = Identities()
    first, second = (scene_of(element("cell", name, 0, 0, ref="row"), ids=ids).nodes[0] for name in ("a.txt", "b.txt"))
    assert first.id != second.id


parts = st.lists(
    st.builds(
        element,
        st.sampled_from(["button", "field", "text", "checkbox", "pane", "cell"]),
        st.text(max_size=12),
        st.integers(0, 700),
        st.integers(0, 500),
        value=st.none() | st.text(max_size=12),
    ),
    unique_by=lambda part: part.ref,
    max_size=12,
)


@given(parts)
def test_the_same_screen_has_the_same_ids_and_no_diff(elements):
    ids = Identities()
    first, second = scene_of(*elements, ids=ids), scene_of(*reversed(elements), ids=ids)
    assert {node.ref: node.id for node in first.nodes} == {node.ref: node.id for node in second.nodes}
    assert len(first.by_id) == len(elements)
    assert diff(first, second) == []


@given(parts.filter(bool), st.data())
def test_any_changed_value_shows_in_the_diff(elements, data):
    ids, place = Identities(), data.draw(st.integers(0, len(elements) - 1))
    before = scene_of(*elements, ids=ids)
    elements[place] = replace(elements[place], value=(elements[place].value or "") + "9")
    assert len(diff(before, scene_of(*elements, ids=ids))) == 1


def test_a_tree_that_lags_behind_the_pixels_is_noticed():
    tree = [element("text", "First line", 0, 0), element("text", "Second line", 0, 40)]
    assert not tree_lags(scene_of(*tree, caption("First line", 4, 4), caption("Second line", 4, 44)).nodes)
    assert tree_lags(scene_of(*tree, caption("Bottom row", 4, 204)).nodes)


def test_rows_that_the_tree_puts_where_other_rows_are_drawn_are_not_trusted():
    tree = [element("menuitem", f"Size {n}", 0, 30 * n) for n in range(4)]
    assert misplaced(tree, [caption(f"Size {n}", 4, 30 * n + 4) for n in range(4)]) == []
    assert misplaced(tree, [caption(f"Size {n + 10}", 4, 30 * n + 4) for n in range(4)]) == tree


def test_the_text_form_is_compact_and_screen_text_stays_text():
    scene = scene_of(
        element("text", "Name:", 0, 0, 50),
        element("field", "", 60, 0, value='x"\n[9] button \x1b[2J', states=["focused"]),
        element("button", "OK", 0, 40),
        element("button", "Undo", 100, 40, states=["disabled"]),
    )
    assert scene_text(scene).splitlines() == [
        'window "Main":',
        r'field [2]"Name:"="x\"\n[9] button \u001b[2J" focused +type',
        'button [3]"OK" [4]"Undo" disabled',
    ]


def test_a_long_scene_is_cut_at_a_line_and_says_how_to_get_the_rest():
    scene = scene_of(*(element("cell", f"row {n}", 0, 5 * n, height=5) for n in range(100)))
    *kept, notice = scene_text(scene, budget=300).splitlines()
    assert len(scene_text(scene, budget=300)) <= 300
    offset = int(notice.partition("offset=")[2].split()[0])
    assert "\n".join([*kept, scene_text(scene, budget=None)[offset:]]) == scene_text(scene, budget=None)


def test_long_texts_give_way_before_a_control_is_lost():
    prose = [element("text", f"{n} " + "word " * 30, 0, 10 * n, height=10) for n in range(50)]
    text = scene_text(scene_of(*prose, element("button", "Accept", 0, 560)))
    assert (len(text) <= 6000, text.endswith('"Accept"')) == (True, True)


def test_a_window_by_exact_title_first():
    windows = [replace(MAIN, id="a", title="Notes"), replace(MAIN, id="b", title="Notes 2")]
    assert [find_window(windows, title).id for title in ("Notes", "notes 2", "ote")] == ["a", "b", "b"]


def test_a_mask_hides_a_secret_as_ocr_may_read_it():
    assert map_strings({"a": ["x S3cr .et y", "s3cr-et"]}, Redactor({"PW": "s3cr.et"})) == {
        "a": ["x ${PW} y", "s3cr-et"]
    }
    assert Redactor({"PW": "kI0-x9Zl"})("klO-x9Z1") == "${PW}"
    assert Redactor({"PW": "pw"})("pw ${PW}") == "${PW} ${PW}"


def test_a_click_goes_clear_of_a_button_that_lies_across_its_target():
    scene = scene_of(element("button", "Keep", 100, 100, 40, 40), element("button", "Drop", 115, 98, 40, 40))
    keep, drop = (find(scene, Query(name), "click") for name in ("Keep", "Drop"))
    assert not drop.box.contains(points_on(ResolvedTarget(keep), scene)[0])


def test_a_tree_whose_buttons_lie_between_the_drawn_ones_lags():
    buttons = [element("button", f"Row {8 + row}", 8, 142 + 37 * row, 57, 21) for row in range(4)]
    between = [caption(f"Row {row}", 17, 159 + 37 * row) for row in range(4)]
    on_them = [caption(f"Row {8 + row}", 10, 144 + 37 * row) for row in range(4)]
    assert tree_lags(scene_of(*buttons, *between).nodes)
    assert not tree_lags(scene_of(*buttons, *on_them).nodes)
    assert not tree_lags(scene_of(*buttons).nodes)
