"""Where mio-cua keeps its own files."""

import contextlib
import os
from pathlib import Path


def own_folder() -> Path:
    return Path.home() / ".mio_cua"


def installed_program(name: str) -> str | None:
    """The absolute path of one of this installation's commands."""
    from importlib import metadata

    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("mio-cua") or ():
            if file.name in (name, f"{name}.exe") and Path(file.locate()).exists():
                return os.path.abspath(file.locate())  # noqa: PTH100 (resolve() would follow links out of a venv)
    return None
