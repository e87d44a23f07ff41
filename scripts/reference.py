"""Writes the tool reference at the end of MCP.md from the definitions:  .venv/bin/python scripts/reference.py"""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

from mio_cua.server.toolsets import PREFIX, SETS, STEPS, TOOLS, annotations_of, description_of, schema_of

PAGE = Path(__file__).resolve().parent.parent / "MCP.md"
HEADING = "## Tool reference\n"
AIMING = ("element_id", "target", "role", "near")


def kind(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    return f"list of {kind(schema['items'])}" if schema["type"] == "array" else schema["type"]


def argument(name: str, schema: dict[str, Any], required: bool) -> str:
    most = next((schema[key] for key in ("maximum", "maxLength", "maxItems") if key in schema), None)
    facts = [kind(schema), "required" * required, most and f"at most {most:,}", schema.get("description")]
    facts += [f"by default {json.dumps(schema['default'])}"] if "default" in schema else []
    return f"- `{name}`: {'; '.join(filter(None, facts))}"


def entry(name: str) -> str:
    schema, hints = schema_of(name), annotations_of(name)
    fields = schema["properties"]
    marks = ["Read-only"] * hints["readOnlyHint"] + ["Destructive"] * hints["destructiveHint"]
    marks += ["In `compact`"] * (name in SETS["compact"]) + ["A step of `act`"] * (name in STEPS)
    aiming = AIMING * ("target" in fields)
    common = [field for field in fields if field in (*aiming, "x", "y", "image_width", "window")]
    lines = [argument(f, part, f in schema.get("required", ())) for f, part in fields.items() if f not in common]
    lines += [f"- {', '.join(f'`{field}`' for field in common)}"] * bool(common)
    forms = [form.template.replace("{TARGET}", "TARGET") for form in TOOLS[name].spec.steps if form.template]
    lines += [f"- As a plain step: {', '.join(f'`{form}`' for form in forms)}"] if forms else []
    about = f"{description_of(name)} *{'. '.join(marks)}.*" if marks else description_of(name)
    return "\n\n".join(filter(None, (f"#### {PREFIX}{name}", about.replace("[", "\\["), "\n".join(lines))))


def page() -> str:
    groups = {group: list(names) for group, names in groupby(SETS["full"], lambda name: TOOLS[name].spec.group)}
    groups |= {"The `computer` set": SETS["computer"]}
    parts = [part for group, names in groups.items() for part in (f"### {group}", *map(entry, names))]
    start = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    return (
        f"{start}{HEADING}\n`scripts/reference.py` writes this part from the definitions.\n\n"
        + "\n\n".join(parts)
        + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
