"""Where mio-cua keeps its own files."""

from pathlib import Path


def own_folder() -> Path:
    return Path.home() / ".mio_cua"
