"""The arguments and plain steps of `menu`, `fill` and `key`, and the rules that they go by."""

import pytest

from mio_cua import Call
from mio_cua.core.errors import UsageError
from mio_cua.desktop.common.tree_access import MenuItem
from mio_cua.engine.binding import bind
from mio_cua.engine.form_controls import find_control
from mio_cua.engine.menu_search import MenuPath, nearest_paths, split_path
from mio_cua.engine.text.commit import judge_cell
from mio_cua.engine.widget_quirks import is_same_length
from mio_cua.scene.candidates import candidates
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene, Window, fast_replace
from mio_cua.scene.targets import NotFound, Query
from mio_cua.scene.values import Similarity
from mio_cua.steps.parser import parse_steps
from mio_cua.steps.printer import as_step
from mio_cua.tools.fill import Fill
from mio_cua.tools.keyboard import Key


@pytest.mark.parametrize(
    ("step", "tool", "args"),
    [
        ("press down 5 times", "key", {"keys": "down", "repeat": 5}),
        ("按 下 3 次", "key", {"keys": "down", "repeat": 3}),
        ("press down down enter", "key", {"keys": "down down enter"}),
        ("press Page Down page down", "key", {"keys": "pagedown pagedown"}),
        ("press page down", "key", {"keys": "pagedown"}),
        ("press ctrl + s", "key", {"keys": "ctrl+s"}),
        ("press alt+f 4", "key", {"keys": "alt+f 4"}),
        ("press d e l", "key", {"keys": "d e l"}),
        ("press ctrl++ 2 times", "key", {"keys": "ctrl++", "repeat": 2}),
        ("press KP_Enter Next BackSpace ctrl+bracketleft", "key", {"keys": "enter pagedown backspace ctrl+["}),
        ('菜单 "文件 > 保存"', "menu", {"path": "文件 > 保存"}),
        (
            'fill "W" = 800, [12] = on, "L" near "M" = "a, b"',
            "fill",
            {"values": [["W", "800"], ["[12]", "on"], ["M > L", "a, b"]]},
        ),
    ],
)
def test_steps_are_parsed_and_printed(step, tool, args):
    call = Call(tool=tool, args=args)
    assert parse_steps(step) == parse_steps(as_step(call)) == [call]


@pytest.mark.parametrize("text", ["press the button", "press ctrl s"])
def test_words_are_not_keys(text):
    with pytest.raises(UsageError):
        parse_steps(text)


def test_a_sequence_has_the_intent_of_what_it_changes():
    intents = {keys: Key(keys=keys).intent(None, False) for keys in ("down up", "down enter", "a esc", "a ctrl+s")}
    assert list(intents.values()) == ["navigate", "commit", "edit", "save"]


def test_fill_takes_a_mapping():
    assert Fill(values={"Width": 800, "Keep ratio": False}).values == [["Width", "800"], ["Keep ratio", "false"]]


def test_a_secret_is_filled_in_only_as_a_value():
    call = Call(tool="fill", args={"values": [["${PIN}", "${PIN}"], ["${who}", "${who}"]]})
    public, tool = bind(call, {"fill": Fill}, {"who": 'A", "B'}, {"PIN": "1234"})
    assert public.values == [["${PIN}", "${PIN}"], ['A", "B', 'A", "B']]
    assert tool.values == [["${PIN}", "1234"], ['A", "B', 'A", "B']]


def test_paths_are_split_and_the_nearest_found():
    assert split_path("File>Save As") == split_path("File → Save As") == ["File", "Save As"]
    assert split_path("Filter > a>b") == ["Filter", "a>b"]
    paths = [MenuPath(tuple(split_path(path)), MenuItem("")) for path in ("Edit > Options…", "Tools > Macros")]
    assert nearest_paths(paths, ["Tools", "Options"]) == paths[:1]


def test_a_label_is_not_another_controls_value():
    window = Window("w", "Page", Box(0, 0, 600, 400))
    nodes = [
        Node("combo", "", Box(300, 10, 90, 24), value="Left", shown_as="Left", label="Gutter:"),
        Node("field", "", Box(80, 10, 90, 24), value="1", label="Left:"),
        Node("checkbox", "Save every", Box(0, 50, 100, 24)),
        Node("field", "", Box(110, 50, 60, 24), value="10"),
    ]
    nodes = [fast_replace(n, id=i, ref=str(i), surface="w", actions=candidates(n)) for i, n in enumerate(nodes, 1)]
    scene = Scene(window, (window,), tuple(nodes))
    entries = ("Left", "2"), ("Save every", "on"), ("Save every", "5")
    assert [find_control(scene, Query(label), value).id for label, value in entries] == [2, 3, 4]
    with pytest.raises(NotFound):
        find_control(scene, Query("Right"), "2")


def test_a_converted_length_is_the_same_and_a_clamped_one_is_not():
    assert is_same_length("2 cm", "0.79″") and is_same_length("1in", "2,54 cm") and is_same_length("5cm", "1.96″")
    assert not (is_same_length("2 cm", "2.00″") or is_same_length("2.01 cm", "2.00 cm") or is_same_length("cm", "cm"))


def test_a_cell_is_judged_by_its_number_too():
    assert judge_cell("3.14159", "3.14", 3.14159) == Similarity.FORMATTED
    assert judge_cell("1/2", "01/02/2027") == judge_cell("3.14159", "3.14") == Similarity.UNSURE
    assert judge_cell("007", "7", 7) == judge_cell("App", "Apples") == Similarity.CHANGED
