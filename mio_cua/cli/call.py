"""mio-cua call"""

import base64
import json
import sys
import tempfile
from typing import Annotated, Any

from typer import Argument, Exit

from mio_cua.cli import options, output
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr, use_language

_MAX_BYTES = 2 << 20
_LISTS = ("steps", "files", "via", "coordinate", "start_coordinate", "region", "variables")


def call(
    tool: Annotated[str, Argument(help="A tool's name, with or without mio_. MCP.md lists them.")],
    arguments: Annotated[
        list[str] | None, Argument(metavar="[JSON]", help="A JSON object, - to read one, or NAME=VALUE pairs.")
    ] = None,
    config: options.Config = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Run one tool, in your running `mio-cua serve` if there is one."""
    with output.reported(as_json):
        from mio_cua.cli.call_client import in_this_process, through_server
        from mio_cua.server.discovery import running_server

        args = _parse_arguments(arguments or [])
        if (server := running_server()) and config:
            raise UsageError("The call would go to your running server, which has its own settings.")
        if server:
            use_language(server.language)
            body, status = through_server(server, tool, args)
        else:
            body, status = in_this_process(options.settings_from(config), tool, args)
    if as_json:
        output.print_json(body)
    for block in body["content"] if not as_json else ():
        output.say(block["text"].replace("\r\n", "\n") if "text" in block else _save_image(block), err=status > 1)
    raise Exit(status)


def call_without_options(words: list[str]) -> None:
    """Pass a call that needs no parsing to a running server, and exit. Typer's parser would double its time."""
    from mio_cua.server.discovery import running_server

    if words and not any(word.startswith("-") for word in words) and running_server():
        try:
            call(words[0], words[1:])
        except Exit as end:
            sys.exit(end.exit_code)


def _parse_arguments(words: list[str]) -> dict[str, Any]:
    if all(word.partition("=")[0].isidentifier() and "=" in word for word in words):
        pairs = [word.partition("=") for word in words]
        return {name: _json(value) if name in _LISTS else value for name, _, value in pairs}
    if not isinstance(args := _json(sys.stdin.buffer.read(_MAX_BYTES) if words == ["-"] else " ".join(words)), dict):
        raise UsageError("The arguments must be a JSON object: {why}.", why=type(args).__name__)
    return args


def _json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            "The arguments must be a JSON object: {why}.", "Where the shell eats quotes, write NAME=VALUE.", why=error
        ) from None


def _save_image(image: dict[str, str]) -> str:
    suffix = "." + image["mimeType"].removeprefix("image/")
    with tempfile.NamedTemporaryFile(prefix="mio-cua-", suffix=suffix, delete=False) as file:
        file.write(base64.b64decode(image["data"]))
    return tr("The picture is in {path}", path=file.name)
