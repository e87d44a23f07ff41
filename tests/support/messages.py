"""Finds the messages that the source translates, and the flags that they may advise."""

import ast
import string

import typer
from support.process import ROOT

from mio_cua.cli.main import build_app, flags_of
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import Tool
from mio_cua.tools.catalog import BUILT_IN


def message_templates():
    """The first arguments of tr() and of our errors, and the verbs of the tools that may ask the person."""
    nodes = [node for path in (ROOT / "mio_cua").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    errors = {"MioError"}
    for _ in range(4):
        errors |= {node.name for node in classes if errors & {getattr(base, "id", "") for base in node.bases}}
    own_wording = {c.name for c in classes if any(getattr(part, "name", "") == "__init__" for part in c.body)}
    makers = (errors - own_wording) | {"tr", "MioError", "__init__"}
    calls = [
        n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", getattr(n.func, "attr", "")) in makers
    ]
    texts = {arg.value for call in calls for arg in call.args if isinstance(getattr(arg, "value", None), str)}
    return {text for text in texts if any(words.strip() for words, *_ in string.Formatter().parse(text))} | {
        tool.spec.verb or name
        for name, tool in BUILT_IN.items()
        if tool.risk is not Tool.risk
        or tool.arguments(Arg.PATH)
        or (tool.spec.kind == "input" and tool.spec.is_destructive)
    }


def flags_of_command(name):
    return flags_of(typer.main.get_command(build_app([name])), name)
