"""The mio-cua command."""

from typing import Annotated

import typer

from mio_cua.cli import browser, output
from mio_cua.cli.batch import batch
from mio_cua.cli.call import call
from mio_cua.cli.connect import connect
from mio_cua.cli.generate import gen_routine, gen_scenario
from mio_cua.cli.observe import observe
from mio_cua.cli.records import history, replay
from mio_cua.cli.run import resume, run
from mio_cua.cli.serve import serve
from mio_cua.cli.setup import doctor, providers
from mio_cua.cli.smoke import smoke
from mio_cua.cli.switch import stop, unlock
from mio_cua.core.flags import use_flags

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
_RUNS = (run, observe, history, replay, resume, gen_scenario, gen_routine)
for command in (*_RUNS, serve, call, connect, stop, unlock, batch, smoke, doctor, providers):
    app.command()(command)
app.add_typer(browser.app, name="browser")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"mio-cua {version('mio-cua')}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")


@app.callback()
def _common(context: typer.Context, version: Annotated[bool, _VERSION] = False) -> None:
    """Say what you want done, and it operates your desktop applications."""
    use_flags(*flags_of(context.invoked_subcommand or ""))


def flags_of(name: str) -> tuple[list[str], list[str]]:
    """Return the flags that a command's messages may advise, and those that wouldn't help even as settings."""
    command = getattr(typer.main.get_command(app), "commands", {})[name]
    # A server's messages are read by its clients.
    options = [option for own in (command, *getattr(command, "commands", {}).values()) for option in own.params]
    available = [flag for option in options for flag in option.opts] if name != "serve" else []
    return available, ["--desktop"] if name in ("observe", "gen-scenario", "call") else []


def main() -> None:
    output.spell_out_missing_characters()
    app(prog_name="mio-cua")
