"""mio-cua connect"""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mio_cua.cli import options, output
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr

if TYPE_CHECKING:
    from pathlib import Path

    from mio_cua.cli.clients.entry import ServerCommand
    from mio_cua.cli.clients.table import Client


def connect(
    name: Annotated[
        list[str] | None, Argument(metavar="CLIENT", help="The client's name; without it they are listed.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Merge it into the client's file, and keep a backup.")] = False,
    tools: Annotated[options.ToolSetName | None, Option(help="Which tools the client is offered.")] = None,
    desktop: options.DesktopKind = None,
    input_kind: options.InputKind = None,
) -> None:
    """Print or write the configuration for an MCP client."""
    with output.reported():
        from mio_cua.cli.clients.entry import launch_here
        from mio_cua.cli.clients.places import files_of
        from mio_cua.cli.clients.table import client_named, clients

        if not name and write:
            raise UsageError("--write needs a client.", "The clients are {names}.", names=", ".join(clients()))
        if not name:
            _list_clients()
            return
        client = client_named(" ".join(name))
        launch = launch_here({"tools": tools, "desktop": desktop, "input": input_kind})
        paths = files_of(client)
        (_write if write else _show)(client, launch, paths[0] if paths else None)
    for other in paths[1:]:
        output.note(tr("{path} exists too. If mio-cua doesn't appear in the client, add the entry there.", path=other))
    if launch.session and desktop != "virtual" and not client.names_key:
        if not launch.session["DISPLAY"]:
            output.note(tr("DISPLAY isn't set here. Run this in a terminal on the desktop that mio-cua is to use."))
        elif not client.reference:
            output.note(tr("The entry holds this login's DISPLAY and related values. Run this again if they change."))


def _list_clients() -> None:
    from mio_cua.cli.clients.places import files_of
    from mio_cua.cli.clients.table import clients

    for name, client in clients().items():
        output.say(f"{name:16}{next(iter(files_of(client)), tr('(any other client)'))}")


def _show(client: "Client", launch: "ServerCommand", path: "Path | None") -> None:
    from mio_cua.cli.clients.merge import configuration

    output.say(configuration(client, launch, ascii_only="utf" not in (sys.stdout.encoding or "").lower()))
    if path:
        _tell(tr("Merge this into {path}, or add --write to have that done.", path=path))
        _tell(tr("Then restart {client}. Its documentation: {url}", client=client.title, url=client.docs))
    else:
        _tell(tr("Add this to your client's MCP servers, and let tool calls run for several minutes."))


def _write(client: "Client", launch: "ServerCommand", path: "Path | None") -> None:
    from mio_cua.cli.clients.saving import save_entry

    if not path:
        raise UsageError("The generic configuration has no file to write.", "Leave out --write, or name a client.")
    saved = save_entry(path, client, launch)
    if not saved.changed:
        _tell(tr("{path} is already up to date.", path=path))
        return
    _tell(tr("{path} now starts: {command}", path=path, command=" ".join(saved.command)))
    if saved.backup:
        _tell(tr("The earlier file is kept as {path}", path=saved.backup))
    _tell(tr("Quit {client} and start it again.", client=client.title))


def _tell(text: str) -> None:
    output.say(text, err=True)
