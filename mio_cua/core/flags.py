"""Rewrites the command-line flags in a remedy for a caller that doesn't have them, such as the SDK or an MCP client."""

import re
from collections.abc import Callable, Iterable

_SETTINGS = {
    "--base-url": "base_url",
    "--desktop": "desktop",
    "--encoding": "encoding",
    "--input": "input",
    "--max-steps": "max_steps",
    "--model": "model",
    "--provider": "provider",
    "--timeout": "task_timeout_s",
    "--yes": "confirm_off",
}
_ARGUMENTS = {"--var": "`variables`", "--skip": '`unfinished="skip"`', "--redo": '`unfinished="redo"`'}
_WITHOUT_EQUIVALENT = frozenset({"--secret", "--window"})
_VALUES = "auto|background|real|current|virtual"
_FLAG = re.compile(rf"`[^`]*`|(?P<flag>--[a-z-]+)(?: (?P<value>{_VALUES})| \S*?(?:NAME|VALUE|名称|=值))?")
_ALTERNATIVES = re.compile("(?=, or |，或)")
_SENTENCE = re.compile(r"(?P<words>.+?)(?P<end>\. |。|\.?$)")

_available: frozenset[str] = frozenset()
_useless: frozenset[str] = frozenset()


def use_flags(available: Iterable[str], useless: Iterable[str] = ()) -> None:
    """Declare the flags of the command that is running, and those whose setting wouldn't help it either."""
    global _available, _useless
    _available, _useless = frozenset(available), frozenset(useless)


def for_this_caller(template: str, as_setting: Callable[[str], str]) -> str:
    """Name a setting or an argument in place of each flag that the caller lacks; with neither, drop the advice."""
    if "--" not in template:
        return template

    def helps(advice: str) -> bool:
        flags = {found["flag"] for found in _FLAG.finditer(advice)}
        return bool(flags & _available) or not flags & (_WITHOUT_EQUIVALENT | _useless)

    def what_helps(sentence: re.Match[str]) -> str:
        kept = "".join(filter(helps, _ALTERNATIVES.split(sentence["words"])))
        kept = kept.removeprefix("，或")
        if kept.startswith(", or "):
            kept = kept[5].upper() + kept[6:]
        return kept and kept + sentence["end"]

    def reworded(found: re.Match[str]) -> str:
        flag, value = found["flag"], "true" if found["flag"] == "--yes" else found["value"]
        if flag in _available or flag not in _SETTINGS | _ARGUMENTS:
            return found[0]
        return _ARGUMENTS.get(flag) or as_setting(f"{_SETTINGS[flag]}={value}" if value else _SETTINGS[flag])

    return _FLAG.sub(reworded, _SENTENCE.sub(what_helps, template))
