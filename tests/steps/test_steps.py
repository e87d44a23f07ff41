import pytest
from hypothesis import given
from hypothesis import strategies as st

from mio_cua import UsageError
from mio_cua.core.keys import parse_chord
from mio_cua.core.variables import expand
from mio_cua.steps.parser import parse_steps


def parsed(text, variables=()):
    return [(call.tool, call.args) for call in parse_steps(text, variables)]


@pytest.mark.parametrize(
    ("english", "chinese", "tool", "args"),
    [
        ('open "mousepad notes.txt"', "打开「mousepad notes.txt」", "launch", {"command": "mousepad notes.txt"}),
        ('focus "Notes"', "切换到“Notes”", "focus_window", {"title": "Notes"}),
        ('CLICK "Save"', '点击 "Save"', "click", {"target": "Save"}),
        (
            'click button "Delete" near "Invoice 7"',
            "点击按钮“Delete”靠近“Invoice 7”",
            "click",
            {"role": "button", "target": "Delete", "near": "Invoice 7"},
        ),
        ('click the "OK" button', "点击“OK”按钮", "click", {"role": "button", "target": "OK"}),
        ('double-click "a"', "双击“a”", "click", {"target": "a", "count": 2}),
        ('right-click "a"', "右键“a”", "click", {"target": "a", "button": "right"}),
        ('hover "a"', "悬停“a”", "move_mouse", {"target": "a"}),
        ('type "a; b, then c"', "输入“a; b, then c”", "type", {"text": "a; b, then c"}),
        ('type "x" into "Name"', "在“Name”中输入“x”", "type", {"text": "x", "target": "Name"}),
        ('type "x" in "Name"', "输入“x”到“Name”", "type", {"text": "x", "target": "Name"}),
        (r'type "C:\new\"', r"输入“C:\new\”", "type", {"text": "C:\\new\\"}),
        ("press Ctrl + S", "按 ctrl＋s", "key", {"keys": "ctrl+s"}),
        ("press return", "按回车键", "key", {"keys": "enter"}),
        ('check "A"', "勾选“A”", "check", {"target": "A"}),
        ('uncheck "A"', "取消勾选“A”", "check", {"target": "A", "checked": False}),
        ('select "B" in "A"', "在“A”中选择“B”", "select", {"option": "B", "target": "A"}),
        ("scroll down 3", "向下滚动3", "scroll", {"direction": "down", "amount": 3}),
        ("scroll UP", "滚动 上", "scroll", {"direction": "up"}),
        ('scroll to "T"', "滚动到“T”", "scroll", {"until": "T"}),
        ('drag "A" to "B"', "拖动“A”到“B”", "drag", {"target": "A", "to_target": "B"}),
        ('read "A" as total', "读取“A”为total", "read_text", {"target": "A", "save_as": "total"}),
        ('wait for "T"', "等待“T”", "wait_for", {"text": "T"}),
        ('wait for "T" up to 60 s', "等待“T”最多60秒", "wait_for", {"text": "T", "timeout_s": "60"}),
        ('expect "T"', "确认“T”", "expect", {"text": "T"}),
        ('expect no "T"', "确认没有“T”", "expect", {"text": "T", "absent": True}),
        ('expect file "P" contains "T"', "确认文件“P”包含“T”", "expect", {"path": "P", "text": "T"}),
        ("close", "关闭", "close_window", {}),
    ],
)
def test_each_step_in_both_languages(english, chinese, tool, args):
    assert parsed(english) == parsed(chinese) == [(tool, args)]


@pytest.mark.parametrize(
    "between", [";", ", ", "\n", "\r\n", " then ", ", and then ", "；", "，然后", "然后", "。", ". "]
)
@pytest.mark.parametrize("name", ["text editor", "计算器", "org.xfce.mousepad"])
def test_separators(between, name):
    assert parsed(f'open {name}{between}press enter{between}click "7"{between}') == [
        ("launch", {"command": name}),
        ("key", {"keys": "enter"}),
        ("click", {"target": "7"}),
    ]


def test_a_separator_can_be_a_key():
    assert [args["keys"] for _, args in parsed("press ctrl++, press ctrl+,; press ;; press page down")] == [
        "ctrl++",
        "ctrl+,",
        ";",
        "pagedown",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "make me a spreadsheet",
        "open calculator and compute 3*4",
        "打开计算器并计算3乘4",
        "打开记事本写一首关于春天的诗",
        "click the save button",
        'click "7"; dance',
        'click "unclosed',
        'click "a" "b"',
    ],
)
@pytest.mark.usefixtures("as_the_run_command")
def test_other_text_is_refused_with_the_way_out(text):
    with pytest.raises(UsageError, match=r"--provider.*open calculator; click"):
        parse_steps(text)


def test_a_wrong_key_or_variable_is_named_before_any_action():
    with pytest.raises(UsageError, match='Step 2: "entr" is not a key; the nearest is "enter"'):
        parse_steps('click "a"; press entr')
    with pytest.raises(UsageError, match="Step 1: the quotes are empty"):
        parse_steps('close ""')
    with pytest.raises(UsageError, match="Step 1 uses the variable total"):
        parse_steps('type "${total}"; read "A" as total')


def test_variables_expand_once_and_can_be_escaped():
    assert expand("${a} $${a} ${b} $${b}", {"a": "${c}", "c": "secret"}) == "${c} ${a} ${b} $${b}"
    assert parsed('type "$${HOME}"') == [("type", {"text": "${HOME}"})]


@pytest.mark.parametrize(
    ("written", "chord"),
    [
        ("ctrl++", "ctrl++"),
        ("Ctrl + S", "ctrl+s"),
        ("cmd+s", "cmd+s"),
        ("+", "+"),
        ("Shift+Control+Del", "ctrl+shift+delete"),
    ],
)
def test_chords(written, chord):
    assert str(parse_chord(written)) == chord


@given(st.lists(st.text(st.characters(exclude_characters='"$', codec="utf-8")), min_size=1, max_size=4))
def test_quoted_text_comes_through_unchanged(texts):
    assert parsed("; ".join(f'type "{text}"' for text in texts)) == [("type", {"text": text}) for text in texts]


@given(
    st.lists(st.sampled_from([*'";,+\n 「」7', "click", "press", "open", "then", "in", "ctrl", "点击", "read", "as"]))
)
def test_any_text_is_steps_or_a_usage_error(words):
    try:
        assert parse_steps(" ".join(words))
    except UsageError as error:
        assert error.cause
