"""How captions and shapes from pixels become nodes and regions."""

import re

import pytest
from support.scenes import caption, element, scene_of, shape

from mio_cua.guard.captions import is_risky
from mio_cua.scene.diff import diff
from mio_cua.scene.identity import Identities
from mio_cua.scene.targets import Query, find, showing
from mio_cua.scene.text import scene_text


def lines(*parts):
    return re.sub(r"\[\d+\]", "[]", scene_text(scene_of(*parts))).splitlines()[1:]


def test_each_control_joins_its_caption_or_label():
    assert lines(
        *(caption("Name", 10, 15, 40), shape("field", 80, 10, 200, 26)),
        *(caption("Town", 10, 50, 40), shape("field", 10, 70, 200, 26), caption("Leeds", 16, 76)),
        *(shape("field", 10, 120, 200, 26), caption("Search", 40, 126, kind="hint"), shape("icon", 16, 125)),
        *(shape("field", 10, 160, 200, 26), caption("", 16, 166, kind="dots")),
        *(shape("checkbox", 10, 200, on=True), caption("Remember me", 34, 201)),
        *(caption("Wi-Fi", 10, 241), shape("switch", 400, 238, 40, 20)),
        *(shape("combo", 10, 280, 120, 26), caption("Large", 16, 286)),
        *(shape("button", 10, 320, 110, 30), shape("icon", 16, 327, name="save"), caption("Save", 40, 328)),
    ) == [
        'field []"Name"="" +type',
        'field []"Town"="Leeds" +type',
        'field []"Search"="" +type',
        "password [] +type",
        'checkbox []"Remember me" checked +check',
        'toggle []"Wi-Fi" +check',
        'combo []="Large" +type +select',
        'button []"Save"',
    ]


def test_a_label_goes_to_the_field_next_to_it_and_to_no_other():
    scene = scene_of(caption("From", 10, 15, 40), shape("field", 60, 10, 80, 26), shape("field", 150, 10, 80, 26))
    assert find(scene, Query("From"), "type").box.left == 60


def test_an_icon_is_a_node_only_where_it_stands_alone():
    assert lines(shape("icon", 10, 10, name="home"), caption("Start", 32, 11), shape("icon", 300, 10, name="lock")) == [
        'text []"Start" image []<lock>'
    ]


def test_an_icons_name_can_be_clicked_but_is_no_evidence():
    close, written = shape("icon button", 700, 10, name="close"), caption("Close", 10, 100, kind="button")
    assert find(scene_of(close, caption("Close all tabs", 10, 100)), Query("Close"), "click").box.left == 700
    assert find(scene_of(close), Query("×"), "click").box.left == 700
    assert find(scene_of(close, written), Query("close"), "click").box.left == 10
    assert not showing(scene_of(close), "close")
    with_bin = scene_of(shape("icon button", 0, 0, name="delete"))
    assert is_risky(with_bin.nodes[0], with_bin)


def test_beside_a_tree_pixels_add_only_what_it_lacks():
    assert lines(
        *(element("button", "", 10, 10, 24), shape("icon button", 14, 14, name="search")),
        *(element("button", "Back", 40, 10, 24), shape("icon button", 44, 14, name="undo")),
        *(element("canvas", "", 0, 100, 600, 400), shape("button", 20, 120, 80, 30), caption("Play", 30, 128)),
        shape("scrollbar", 780, 0, 14, 600),
    ) == ['button []<search> []"Back"', "canvas [] +scroll", ' button []"Play"']


def test_ids_last_through_typing_a_hover_and_a_tick():
    ids, field, name = Identities(), shape("field", 80, 10, 200, 26), caption("Keep", 34, 51)
    before = scene_of(
        field, caption("Guest", 86, 16, kind="hint"), shape("checkbox", 10, 50), name, caption("Go", 20, 98), ids=ids
    )
    hovered = shape("button", 10, 90, 80, 30), caption("Go", 20, 98)
    after = scene_of(field, caption("Ada", 86, 16), shape("checkbox", 10, 50, on=True), name, *hovered, ids=ids)
    assert before.by_id.keys() == after.by_id.keys()
    assert diff(before, after) == ['field: "" → "Ada"', 'checkbox "Keep": checked']


def test_regions_come_in_reading_order():
    assert lines(
        *(caption(name, 10 + 70 * n, 4, kind="menu") for n, name in enumerate(("File", "Edit"))),
        *(shape("icon button", 10 + 30 * n, 30, name=name) for n, name in enumerate(("back", "forward", "home"))),
        shape("divider", 150, 60, 1, 540),
        *(caption(name, 20, 70 + 31 * n) for n, name in enumerate(("Inbox", "Sent", "Drafts"))),
        *(caption(name, 170 + 200 * n, 65, kind="header") for n, name in enumerate(("From", "Size"))),
        *(caption("Ada", 170, 88), caption("2 kB", 370, 88), caption("Bo", 170, 111)),
        caption("2 messages", 170, 570),
    ) == [
        "menubar []",
        ' menu []"File" []"Edit"',
        "toolbar []",
        " button []<back> []<forward> []<home>",
        "sidebar []",
        " list [] +select +scroll",
        '  item []"Inbox"',
        '  item []"Sent"',
        '  item []"Drafts"',
        "table [] +scroll",
        ' header []"From" []"Size"',
        ' cell []"Ada" []"2 kB"',
        ' cell []"Bo"',
        'text []"2 messages"',
    ]


@pytest.mark.parametrize("pitch", [18, 30])
def test_a_tables_first_column_is_no_sidebar_and_a_paragraph_is_no_list(pitch):
    rows = [
        caption(f"Line {n}", left, 70 + pitch * n) for n in range(6) for left in ((20, 170) if pitch > 20 else (20,))
    ]
    scene = scene_of(*rows, *[shape("divider", 150, 60, 1, 540)] * (pitch > 20))
    assert {node.role for node in scene.nodes} == {"text"}
