"""Locates mio-cua's own files."""

import contextlib
import os
import sys
from pathlib import Path

RUN_HEADER_FILE = "run.json"  # a folder that holds one is a stored run


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def own_folder() -> Path:
    return Path.home() / ".mio_cua"


def expanded(path: str | Path) -> Path:
    """Expand `~` and a real user's `~name`. Any other is a plain name, as is Office's `~$a.docx`."""
    path = Path(path)
    if sys.platform == "win32" and path.parts[:1] != ("~",):  # there Python guesses a home for any name
        return path
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for an unknown user)


def installed_program(name: str) -> str | None:
    from importlib import metadata

    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("mio-cua") or ():
            if file.name in (name, f"{name}.exe") and Path(file.locate()).exists():
                return os.path.abspath(file.locate())  # noqa: PTH100 (resolve() would follow links out of a venv)
    return None
