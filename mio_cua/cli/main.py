"""The mio-cua command."""

import codecs
import io
import sys
from typing import Annotated

import typer

from mio_cua.cli.generate import gen_routine, gen_scenario
from mio_cua.cli.observe import observe
from mio_cua.cli.records import history, replay
from mio_cua.cli.run import resume, run
from mio_cua.cli.setup import doctor, providers
from mio_cua.cli.smoke import smoke
from mio_cua.cli.switch import stop, unlock

_PLAIN_SIGNS = {"→": "->", "…": "...", "✓": "(set)"}
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    run,
    observe,
    history,
    replay,
    resume,
    gen_scenario,
    gen_routine,
    stop,
    unlock,
    smoke,
    doctor,
    providers,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"mio-cua {version('mio-cua')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Say what you want done, and it operates your desktop applications."""


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """For output in a code page: our own signs in ASCII, and any other missing character as its escape."""
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    return _PLAIN_SIGNS.get(char) or char.encode("ascii", "backslashreplace").decode(), error.start + 1


def main() -> None:
    codecs.register_error("mio-cua", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="mio-cua")
    app(prog_name="mio-cua")
