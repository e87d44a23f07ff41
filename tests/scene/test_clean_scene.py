"""Right names, no junk, things on a canvas, and ids that last."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.scenes import MAIN, caption, element, scene_of, shape

from mio_cua.desktop.common.tree_shape import Branch, name_in, without_markup
from mio_cua.desktop.common.tree_shape import shape as shaped
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import GUESS, Node
from mio_cua.scene.identity import Identities
from mio_cua.scene.targets import Query, find
from mio_cua.vision.drawings import find_drawing

MENU = element("menu", "File", 0, 0)
CANVAS = element("canvas", "", 100, 100, 500, 400)


def read(text, left, top, confidence, width=10):
    return replace(caption(text, left, top, width, 10), confidence=confidence)


def texts(*parts):
    return {node.text for node in scene_of(*parts).nodes if not node.in_tree}


@pytest.mark.parametrize(
    ("tooltip", "name"),
    [
        ("Move Tool: Move layers, selections, and other objects", "Move Tool"),
        ("Create circles, ellipses and arcs (E)", "Create circles, ellipses and arcs"),
        ("Toggle Quick Mask on/off  Shift+Q", "Toggle Quick Mask on/off"),
        ("Play\nIf the playlist is empty, open a medium", "Play"),
        ("Rotation. (Also Ctrl+Shift+Scroll)", "Rotation"),
        ("Previous media in the playlist, skip backward when held", "Previous media in the playlist"),
        ("Save Tool Preset...", "Save Tool Preset..."),
        ("Zoom to 1.5", "Zoom to 1.5"),
    ],
)
def test_a_tooltip_is_cut_to_a_name_and_still_finds_its_button(tooltip, name):
    assert name_in(tooltip) == name
    scene = scene_of(*shaped(Branch(element("button", "", 0, 0, tooltip=tooltip))))
    assert find(scene, Query(tooltip), "click").short_names == (name,)


def test_a_tooltip_loses_its_markup():
    page = "<html><head><style>p {}</style></head><body><p>Cut &amp; <b>paste</b></p><p>More</p></body></html>"
    assert (name_in(without_markup(page)), without_markup("a <b> c")) == ("Cut & paste", "a <b> c")


def test_a_label_names_a_field_before_its_tooltip_does_and_names_no_other():
    width = element("field", "Width of front page", 70, 0, value="800", tooltip="Width of front page")
    scene = scene_of(element("text", "Width:", 0, 0, 60), width, element("combo", "", 180, 0, value="px"))
    assert [node.short_names for node in scene.nodes[1:]] == [("Width:",), ()]


def test_a_label_that_is_drawn_in_a_spin_button_names_it():
    size = element("field", "Standard deviation", 0, 0, 300, value="1.50", tooltip="Standard deviation")
    scene = scene_of(size, caption("Size X", 4, 5), caption("1.50", 250, 5, 30))
    assert find(scene, Query("Size X"), "type").short_names == ("Size X",)


def test_a_drop_down_that_only_draws_its_choice_has_it_as_a_value():
    scene = scene_of(element("text", "Format:", 0, 0, 60), element("combo", "", 70, 0, value=""), caption("A4", 80, 5))
    node = find(scene, Query("Format"), "select")
    assert (node.value, node.value_is_read, node.short_names) == ("A4", True, ("Format:",))


def test_rulers_and_misread_icons_are_left_out_beside_a_tree():
    rulers = [read("250", 200, 85, 1), read("500", 300, 85, 1), read("7", 80, 200, 1)]
    icons = [read("江", 700, 300, 0.7), read("0-", 700, 500, 0.6)]
    assert texts(MENU, CANVAS, *rulers, *icons, read("Layers", 300, 72, 1, 50)) == {"Layers"}


def test_a_real_character_stays_and_an_unsure_one_is_a_guess():
    keys = [read("7", 200, 200, 0.7), read("8", 250, 200, 0.95), read("9", 300, 200, 0.95), read("是", 500, 450, 0.9)]
    nodes = scene_of(MENU, CANVAS, *keys).nodes
    assert {n.text: GUESS in n.states for n in nodes if not n.in_tree} == {
        "7": True,
        "8": False,
        "9": False,
        "是": False,
    }


def test_pixels_alone_lose_nothing():
    assert texts(read("江", 700, 300, 0.4), read("=", 100, 100, 0.5)) == {"江", "="}


def test_the_page_and_its_shapes_are_found_on_a_canvas():
    image = np.full((400, 500, 3), 200, np.uint8)
    image[50:350, 60:460] = 255
    image[80:140, 100:200] = 0, 0, 255
    cv2.circle(image, (220, 130), 40, (255, 0, 0), -1)
    found = {thing.name: thing.box for thing in find_drawing(image)}
    assert found.keys() == {"page", "red shape", "blue shape"}
    assert (found["page"], found["red shape"]) == (Box(60, 50, 400, 300), Box(100, 80, 100, 60))


def test_what_lies_on_a_canvas_is_its_child():
    page = shape("drawing", 150, 150, 300, 200, name="page")
    _, canvas, *things = scene_of(
        MENU, CANVAS, page, caption("Hello", 200, 200), shape("button", 160, 160, 80, 30)
    ).nodes
    assert [(thing.text, thing.parent) for thing in things] == [("page", canvas.id), ("Hello", canvas.id)]


def test_the_caret_and_the_tooltip_are_stored_only_where_there_are_any():
    plain, typed = scene_of(MENU, element("field", "", 0, 50, value="ab", caret=(1, 2), tooltip="Name")).nodes
    assert not {"caret", "tooltip"} & plain.to_json().keys()
    stored = Node.from_json(typed.to_json())
    assert (stored.caret, stored.tooltip) == ((1, 2), "Name")


def test_ids_outlast_an_asterisk_in_the_title_and_jittering_readings():
    def ids_of(title, *words):
        parts = [read(word, 10, 40 * row, 0.5, 80) for row, word in enumerate(words)]
        return [
            node.id for node in scene_of(*parts, surfaces=(replace(MAIN, title=title),), ids=ids).nodes if node.text
        ]

    ids = Identities()
    first = ids_of("a.txt", "Plain Text", "Spelling", "Overwrite", "Language", "Row 12")
    assert ids_of("*a.txt", "PIain Text", "Speling", "Overwnte", "Lanquage", "Row 12") == first
    assert not set(ids_of("*a.txt", "Cut", "Copy", "Paste", "Delete", "Row 13")) & set(first)
