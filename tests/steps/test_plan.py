"""The steps of a model's plan, as models really write them."""

import json
import random

import pytest

from mio_cua.planners.base import Done, Fail
from mio_cua.steps.plan import parse_plan
from mio_cua.tools.catalog import BUILT_IN

TOOLS = {**BUILT_IN, "done": Done, "fail": Fail}


def parsed(text):
    return [(step.call.tool, step.call.args) for step in parse_plan(text, TOOLS)]


@pytest.mark.parametrize(
    ("text", "tool", "args"),
    [
        ("click [12]", "click", {"element_id": 12}),
        ('click [12]"Save"', "click", {"element_id": 12}),
        ('click "[12]"', "click", {"target": "[12]"}),
        ("double-click (30, -4)", "click", {"count": 2, "x": 30, "y": -4}),
        ("click at 30,40 with ctrl+shift", "click", {"x": 30, "y": 40, "modifiers": "ctrl+shift"}),
        ("click button 'Edit' near 'Row 2'", "click", {"role": "button", "target": "Edit", "near": "Row 2"}),
        ("click field near [7]", "click", {"target": "field", "near": "[7]"}),
        ('fill toggle "Bold" = "on", [9]="a\\"b"', "fill", {"values": [["Bold", "on"], ["[9]", 'a"b']]}),
        ('expect no heading "Done"', "expect", {"absent": True, "text": "Done"}),
        ('expect "5" in [7]', "expect", {"text": "5", "element_id": 7}),
        ("drag (1,2) to [5]", "drag", {"x1": 1, "y1": 2, "to_element_id": 5}),
        ('drag "A" to (3,4) via=[[5, 6]]', "drag", {"target": "A", "x2": 3, "y2": 4, "via": [[5, 6]]}),
        ('type "a\\tb\\n" into [3] replace=true', "type", {"text": "a\tb\n", "element_id": 3, "replace": True}),
        ('type "a\tb\nc; d=1 (2,3) [4]"', "type", {"text": "a\tb\nc; d=1 (2,3) [4]"}),
        ('type "C:\\new\\table.txt"', "type", {"text": "C:\\new\\table.txt"}),
        ('type "C:\\\\new\\n"', "type", {"text": "C:\\new\n"}),
        ('type "\\d+"', "type", {"text": "\\d+"}),
        ('type "=IF(A1>3;"x";"y")\\n"', "type", {"text": '=IF(A1>3;"x";"y")\n'}),
        ("""type '=IF(A1="","it",1)\\n'""", "type", {"text": '=IF(A1="","it",1)\n'}),
        ("type 'it's' into \"Name\"", "type", {"text": "it's", "target": "Name"}),
        ("press ctrl+;", "key", {"keys": "ctrl+;"}),
        ("scroll down 3 in (5,6)", "scroll", {"direction": "down", "amount": 3, "x": 5, "y": 6}),
        ('find "Export"', "find", {"text": "Export"}),
        ("read_text [4]", "read_text", {"element_id": 4}),
        ('read_text "Total"', "read_text", {"target": "Total"}),
        ('read_text table "Stock"', "read_text", {"role": "table", "target": "Stock"}),
        ("zoom (1,2) to (30,40)", "zoom", {"x1": 1, "y1": 2, "x2": 30, "y2": 40}),
        ("sleep 2", "sleep", {"seconds": "2"}),
        ('move_files files=["a"] "b"', "move_files", {"files": ["a"], "dest": "b"}),
        ('move_files "b" files=["a"]', "move_files", {"files": ["a"], "dest": "b"}),
        ('write_file "a" "b" mode=append', "write_file", {"path": "a", "content": "b", "mode": "append"}),
        ('list_dir {"path": "."}', "list_dir", {"path": "."}),
        ('done "Open, unsaved" intended=["unsaved"]', "done", {"summary": "Open, unsaved", "intended": ["unsaved"]}),
    ],
)
def test_a_step(text, tool, args):
    assert parsed(text) == [(tool, args)]


def test_one_text_may_hold_several_steps():
    assert [tool for tool, _ in parsed('click "A"; press enter\ntype "b\nc"\ndone "x"')] == [
        "click",
        "key",
        "type",
        "done",
    ]


@pytest.mark.parametrize(
    "text", ['type "a" at "B2"', 'type "a"; clik "OK"', "click", 'click "A" twice', "read_text (1,2)"]
)
def test_what_is_no_step_is_never_typed_or_clicked(text):
    with pytest.raises(ValueError, match=r"is not a step|give"):
        [TOOLS[tool].model_validate(args) for tool, args in parsed(text)]


def test_any_text_in_json_quotes_is_typed_as_it_is():
    chance = random.Random(1)
    pieces = [*"\"'\\\n\t;,=()[]{}“”「」 ", " into ", "then", "[3]", "4,5", " a=", "你好", "x"]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        assert parsed(f"type {json.dumps(text, ensure_ascii=False)}") == [("type", {"text": text})]
