"""The plain-steps language. The parser does what is written and guesses nothing."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from mio_cua.core.errors import UsageError
from mio_cua.core.keys import parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.patterns import is_pattern
from mio_cua.core.variables import unescape_unknown, variable_names
from mio_cua.engine.calls import Call
from mio_cua.scene.graph import ROLES
from mio_cua.scene.text import quote

EXAMPLE = 'open calculator; click "7"; expect "7"'
Fields = dict[str, str]

_QUOTES = ('""', "“”", "「」", "『』", "‘’", "''", "””", "““")
_QUOTED = "|".join(f"{pair[0]}[^{pair[1]}]*{pair[1]}" for pair in _QUOTES)
_SEPARATOR = r"(?:[;,\n\r；，。]|\.(?=\s|$)|(?:\band\s+)?\bthen\b|然后|接着)"
_BETWEEN = re.compile(rf"(?:\s|{_SEPARATOR})*", re.IGNORECASE)
_END = rf"(?=[^\S\r\n]*(?:{_SEPARATOR}|\Z))"
_ROLE_WORDS = {role: role for role in ROLES} | {
    "menu item": "menuitem",
    "check box": "checkbox",
    "radio button": "radio",
    "text field": "field",
    "按钮": "button",
    "链接": "link",
    "菜单": "menu",
    "菜单项": "menuitem",
    "输入框": "field",
    "文本": "text",
    "复选框": "checkbox",
    "单选框": "radio",
    "标签页": "tab",
    "下拉框": "combo",
}
_DIRECTIONS = {"上": "up", "下": "down", "左": "left", "右": "right"}
_NOT_A_NAME = r"(?:and|then|to|in|on|with|for|from|a|an|my)\b"
_WORD = r"[a-z0-9](?:[a-z0-9_+-]|\.(?=\w))*"
_PARTS = {
    "ROLE": "|".join(sorted(_ROLE_WORDS, key=len, reverse=True)),
    "WAY": "up|down|left|right|[上下左右]",
    # Unquoted, a name is short, so that a sentence is not taken for one.
    "APP": rf"{_WORD}(?:[ ](?!{_NOT_A_NAME}){_WORD}){{0,2}}"
    r"|文件资源管理器|(?:(?!然后|接着|并|和)[\u4e00-\u9fff]){1,5}",
    "CHORD": r"(?:[a-z]+[ ]*[+＋][ ]*)*(?:page[ ](?:up|down)|(?:(?!然后|接着)\w)+|\S)",
}
_TARGET = "(?:the )?(?:<role:ROLE> )?<target>(?: <role_after:ROLE>)?(?: (?:near|靠近) <near>)?"


def _compile(form: str) -> re.Pattern[str]:
    """In a form, <name> is quoted text, <name:PART> one of _PARTS, and a space is optional white space."""
    form = re.sub(r"(?<!\[) ", r"[^\\S\\r\\n]*", form.replace("TARGET", _TARGET))
    form = re.sub(
        r"(?<!\?P)<(\w+)(?::(\w+))?>",
        lambda part: f"(?P<{part[1]}>{_PARTS[part[2]]})" if part[2] else f"(?P<quoted_{part[1]}>{_QUOTED})",
        form,
    )
    return re.compile(form + _END, re.IGNORECASE)


def _plain(tool: str, **fixed: Any) -> Callable[[Fields], Call]:
    return lambda fields: Call(tool=tool, args=fixed | fields)


def _press(fields: Fields) -> Call:
    return Call(tool="key", args={"keys": str(parse_chord(fields["keys"]))})


def _scroll(fields: Fields) -> Call:
    way = fields.pop("way").lower()
    amount = {"amount": int(fields.pop("amount"))} if "amount" in fields else {}
    return Call(tool="scroll", args={"direction": _DIRECTIONS.get(way, way)} | amount | fields)


def _read(fields: Fields) -> Call:
    if not is_pattern(fields["target"]):
        return Call(tool="read_text", args=fields)
    return Call(tool="read_value", args={"pattern": fields["target"], "save_as": fields["save_as"]})


_AS = r"(?:as\s|为|作为|存为) (?P<save_as>(?:(?!然后|接着)\w)+)"
_FROM = "(?:<pattern> (?:from|in|自|于) )?"
_IN = "(?:in|into|from|在|到|于)"
_PLACE = "(?:中|里)?"
_AMOUNT = r"(?P<amount>\d{1,3})(?: (?:times|次|格|行))?"
_NO = "(?:no|没有|无|不存在)"
_UP_TO = r"(?: (?:up to|最多) (?P<timeout_s>\d{1,3}) (?:seconds|s|秒))?"
_FORMS = [
    (_compile(form), build)
    for form, build in (
        ("(?:open|打开) <command>", _plain("launch")),
        (r"(?:open\s(?:the\s)?|打开) <command:APP>", _plain("launch")),
        ("(?:focus|切换到) <title>", _plain("focus_window")),
        ("(?:close|关闭)(?: <title>)?", _plain("close_window")),
        ("(?:click(?: on)?|点击|单击) TARGET", _plain("click")),
        ("(?:double-? click(?: on)?|双击) TARGET", _plain("click", count=2)),
        ("(?:right-? click(?: on)?|右键(?:点击|单击)?|右击) TARGET", _plain("click", button="right")),
        ("(?:long-? press(?: on)?|长按) TARGET", _plain("click", hold_s=1)),
        ("(?:hover(?: over)?|悬停) TARGET", _plain("move_mouse")),
        (f"(?:type|输入) <text>(?: {_IN} TARGET {_PLACE})?", _plain("type")),
        (f"在 TARGET {_PLACE} 输入 <text>", _plain("type")),
        ("(?:press|按下?) <keys>", _press),
        (r"(?:press\s|按下?) <keys:CHORD>", _press),
        ("(?:check|勾选) TARGET", _plain("check")),
        ("(?:uncheck|取消勾选) TARGET", _plain("check", checked=False)),
        (f"(?:select|选择) <option> {_IN} TARGET {_PLACE}", _plain("select")),
        (f"在 TARGET {_PLACE} 选择 <option>", _plain("select")),
        (f"(?:scroll to|滚动 到) <until>(?: {_IN} TARGET {_PLACE})?", _plain("scroll")),
        (f"(?:scroll|滚动) 向? <way:WAY>(?: {_AMOUNT})?(?: {_IN} TARGET {_PLACE})?", _scroll),
        (f"向? <way:WAY> 滚动(?: {_AMOUNT})?", _scroll),
        ("(?:drag|拖动) TARGET (?:to|onto|到|至) <to_target>", _plain("drag")),
        (f"(?:read|读取) TARGET {_AS}", _read),
        (f"(?:read|读取) {_FROM}(?:file|文件) <path> {_AS}", _plain("read_value")),
        (f"(?:read|读取) {_FROM}(?:the )?(?:clipboard|剪贴板) {_AS}", _plain("read_value", clipboard=True)),
        (f"(?:wait for|等待) <text>{_UP_TO}", _plain("wait_for")),
        (f"(?:wait for|等待) {_NO} <text>{_UP_TO}", _plain("wait_for", absent=True)),
        ("(?:expect|确认) <text>", _plain("expect")),
        (f"(?:expect|确认) {_NO} <text>", _plain("expect", absent=True)),
        ("(?:expect|确认) (?:file|文件) <path>(?: (?:contains|包含) <text>)?", _plain("expect")),
        (f"(?:expect|确认) {_NO} (?:file|文件) <path>", _plain("expect", absent=True)),
    )
]


def parse_steps(text: str, variables: Iterable[str] = ()) -> list[Call]:
    """The calls that the text spells out. `variables` are the names that `${name}` may use."""
    text = text.lstrip("\ufeff")
    calls: list[Call] = []
    known = set(variables)
    position = _skip(text, 0)
    while position < len(text) or not calls:
        call, position = _step(text, position, len(calls) + 1)
        for name in variable_names(" ".join(map(str, call.args.values()))):
            if name not in known:
                raise UsageError(
                    "Step {number} uses the variable {name}, which has no value.",
                    "Give it one with --var {name}=VALUE, or read it in an earlier step.",
                    number=len(calls) + 1,
                    name=name,
                )
        call.args = {key: unescape_unknown(v, known) if isinstance(v, str) else v for key, v in call.args.items()}
        known.add(call.args.get("save_as", ""))
        calls.append(call)
        position = _skip(text, position)
    return calls


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _step(text: str, position: int, number: int) -> tuple[Call, int]:
    for form, build in _FORMS:
        if found := form.match(text, position):
            try:
                call = build(_fields(found))
                if any(
                    not str(value).strip() for name, value in call.args.items() if (call.tool, name) != ("type", "text")
                ):
                    raise ValueError(tr("the quotes are empty"))
                return call, found.end()
            except ValueError as error:
                raise UsageError("Step {number}: {why}.", number=number, why=error) from None
    raise UsageError(
        "No model is set, and this is not a plain step: {text}",
        "Set a model for tasks in your own words (--provider NAME; `mio-cua providers` lists them), "
        "or write steps, such as: {example}",
        text=quote(text[position:], 80),
        example=EXAMPLE,
    )


def _fields(found: re.Match[str]) -> Fields:
    fields = {}
    for name, value in found.groupdict().items():
        if value is None:
            continue
        if name.startswith("quoted_"):
            fields[name.removeprefix("quoted_")] = value[1:-1]
        elif name.startswith("role"):
            fields["role"] = _ROLE_WORDS[value.lower()]
        else:
            fields[name] = value
    return fields
