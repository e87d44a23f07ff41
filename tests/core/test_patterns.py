"""Values in lines of text, and calls as plain steps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mio_cua import Call
from mio_cua.core.patterns import extract_values
from mio_cua.routines.generate.sources import patterns_for
from mio_cua.steps.parser import parse_steps
from mio_cua.steps.printer import as_step

TEXT = "Apples: 1,284\r\nGreen Apples: 5\nName\tAda Lovelace\tx\nYour order A-17 was sent\n"
TEXT += "总计：¥-3.50\nTotal\n42\nN: 1\nN: 2"


@pytest.mark.parametrize(
    ("pattern", "values"),
    [
        ("Apples: {}", ["1,284"]),
        ("apples:{#}", ["1284"]),
        ("…Apples: {#}", ["1284", "5"]),
        ("Pears: {}", []),
        ("Name {}", ["Ada Lovelace"]),
        ("...order {} was", ["A-17"]),
        ("order {} was", []),
        ("总计：¥{#}", ["-3.50"]),
        ("Total\n{}", ["42"]),
        ("Total {}", []),
        ("N: {}", ["1", "2"]),
        ("(N: {}", []),
    ],
)
def test_a_pattern_starts_with_its_line_or_cell(pattern, values):
    assert extract_values(pattern, TEXT) == values


@given(
    st.lists(st.sampled_from(["Net", "Net total", "Tax", "合计", "Order no."]), min_size=1, unique=True),
    st.sampled_from([": ", "：", "\t", " = ", " is $"]),
    st.lists(st.integers(10, 10**7), min_size=10, max_size=10, unique=True),
)
def test_a_pattern_made_for_a_value_finds_the_next_value_in_its_place(labels, between, numbers):
    def text(values):
        return "\n".join(f"{label}{between}{value:,}" for label, value in zip(labels, values, strict=False))

    [pattern] = patterns_for(str(numbers[0]), text(numbers))
    assert extract_values(pattern, text(numbers[5:])) == [str(numbers[5])]


@pytest.mark.parametrize(
    "step",
    [
        *('open "a b.txt"', "close", 'focus "T"', "press ctrl++", 'uncheck "A"', 'hover "A"', "scroll up 2"),
        *('double-click item "A" near "B"', 'right-click "A"', 'long-press "A"', 'type \'say "hi"\' into "A"'),
        *('select "x" in "A"', 'scroll to "x" in "A"', 'drag "A" to "B"', 'wait for no "A" up to 9 s'),
        *('read "A" as a', 'read "A: {}" as a', 'read "A {#}" from file "f" as a', "read clipboard as a"),
        *('expect no file "f"', 'expect file "f" contains "A"', 'type "${a}\n"'),
    ],
)
def test_a_step_is_written_as_it_is_read(step):
    assert [as_step(call) for call in parse_steps(step, ["a"])] == [step]


@given(st.text(" \"'「」“”;,\n$a{}\\", max_size=8), st.text(" \"'“;a", min_size=1, max_size=5))
def test_a_written_step_means_the_same_call_or_there_is_none(text, target):
    call = Call(tool="type", args={"text": text, "target": target})
    assert (step := as_step(call)) is None or parse_steps(step, ["a", "aa", "aaa"]) == [call]


def test_reading_by_pattern_in_chinese():
    assert parse_steps("读取“总计：{#}”自文件“账.txt”为n；读取剪贴板为m") == parse_steps(
        'read "总计：{#}" from file "账.txt" as n; read clipboard as m'
    )
