"""Writes YAML that a person can read and edit."""

import math
from collections.abc import Mapping
from typing import Any

import yaml


class OneLine(dict[str, Any]):
    """A mapping that dump_yaml writes in braces."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> yaml.Node:
        # Between single quotes a line break would be folded, and other breaks lost.
        style = '"' if not text.replace("\n", "").isprintable() else ("|" if "\n" in text else None)
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(OneLine, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True))
_Dumper.add_representer(tuple, lambda dumper, data: dumper.represent_sequence("tag:yaml.org,2002:seq", data, True))


def dump_yaml(data: Mapping[str, Any]) -> str:
    return str(yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=math.inf))
