"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from mio_cua.cli.output import log_to_stderr
from mio_cua.core.errors import UsageError

if TYPE_CHECKING:
    from mio_cua.config.settings import AgentConfig

Verbose = Annotated[bool, Option("-v", "--verbose", callback=log_to_stderr, help="Log each action's trace on stderr.")]
Provider = Annotated[str | None, Option(metavar="NAME", help="steps, or a provider from `mio-cua providers`.")]
ModelName = Annotated[str | None, Option(metavar="NAME", help="The model's name.")]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="Any OpenAI-compatible endpoint.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings file, in place of ~/.mio_cua/config.yaml.")]
EncodingName = Annotated[
    str | None, Option(metavar="NAME", help="Of your text files that aren't Unicode, such as cp1252 or shift_jis.")
]
MaxSteps = Annotated[int | None, Option(metavar="N", help="Most actions to take.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Time limit for a task.")]
DesktopKind = Annotated[Literal["current", "virtual"] | None, Option(help="Yours, or a private one.")]
_Input = Literal["auto", "background", "real"]
InputKind = Annotated[_Input | None, Option("--input", help="Whether the real pointer and keys are used.")]
ToolSetName = Literal["full", "compact", "computer"]
ToolSetOption = Annotated[ToolSetName, Option(help="Which tools an MCP client is offered.")]
WindowTitle = Annotated[str | None, Option(metavar="TITLE", help="Part of the title of the window to start in.")]
Workers = Annotated[int | None, Option(metavar="N", min=1, max=256, help="How many tasks run side by side.")]
NoTree = Annotated[bool, Option("--no-tree", help="Use pixels alone, without the accessibility tree.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, Option("--yes", help="Allow risky actions without asking.")]
Variables = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A value for ${NAME}.")]
Secrets = Annotated[
    list[str] | None, Option(metavar="NAME", help="An environment variable that ${NAME} types, unseen by the model.")
]
RunId = Annotated[str, Argument(metavar="ID", help="A run's id or a part of it, `last`, or its folder.")]


def variables_from(pairs: list[str] | None) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs or ()]
    if not all(equals and name.isidentifier() for name, equals, _ in parts):
        raise UsageError("--var takes NAME=VALUE.")
    return {name: value for name, _, value in parts}


def settings_of(flags: Mapping[str, Any]) -> "AgentConfig":
    """Return the settings, given those of `run`'s flags that a command has."""
    given = {name: flags.get(name) for name in ("provider", "model", "base_url", "max_steps", "desktop", "encoding")}
    given |= {"task_timeout_s": flags["timeout"], "input": flags["input_"], "confirm_off": flags.get("yes") or None}
    return settings_from(flags["config"], no_tree=flags.get("no_tree", False), **given)


def settings_from(file: Path | None, *, no_tree: bool = False, **flags: Any) -> "AgentConfig":
    from mio_cua.config.settings import AgentConfig
    from mio_cua.core.messages import use_language

    config = AgentConfig(file, tree=False if no_tree else None, **flags)
    use_language(config.language)
    return config
