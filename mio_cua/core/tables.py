"""Loads the tables of knowledge that are shipped as YAML."""

from importlib.resources import files
from typing import Any


def load_table(package: str, name: str) -> Any:
    import yaml

    return yaml.load(files(package).joinpath(name).read_bytes(), yaml.CSafeLoader)
