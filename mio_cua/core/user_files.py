"""Reads the text files that users write, and validates what they hold."""

import re
import stat
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, Field, ValidationError, model_validator

from mio_cua.core.decoding import Decoded, decode
from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.messages import tr

MAX_FILE_BYTES = 16 << 20  # the largest file that a tool reads
MAX_MIB = 1  # of a file that users write, unless its format has another limit


def read_text(path: Path, max_bytes: int = MAX_MIB << 20, encoding: str | None = None) -> str:
    """Return the file's text. `encoding` is for a file that isn't Unicode."""
    return read_decoded(path, max_bytes, encoding).text


def read_decoded(path: Path, max_bytes: int, encoding: str | None) -> Decoded:
    try:
        if not stat.S_ISREG((status := path.stat()).st_mode):  # a pipe or a device would block the read
            raise UsageError("{path} is not a file.", path=path)
        if status.st_size > max_bytes:
            raise UsageError("{path} is larger than the limit of {limit} MiB.", path=path, limit=max_bytes >> 20)
        data = path.read_bytes()
    except OSError as error:
        raise UsageError("Can't read {path}: {why}.", path=path, why=error.strerror) from None
    return decode(data, path, encoding)


class StrictModel(BaseModel):
    """Rejects an unknown key, and names the nearest."""

    may_be_empty: ClassVar[tuple[str, ...]] = ()  # the optional fields for which "" is a value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        known, optional = _keys_of(cls)
        for key in values:
            if key not in known:
                raise FieldError(tr('unknown key; the nearest is "{near}"', near=nearest(str(key), known)), key)
        # Files and models both write an empty value for one that they don't give.
        return {key: v for key, v in values.items() if v is not None and (v != "" or key not in optional)}


@cache
def _keys_of(model: type[StrictModel]) -> tuple[list[str], set[str]]:
    """Return a model's keys, and those for which an empty text means that none is given."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    return list(fields), {key for key, field in fields.items() if field.default is None} - {*model.may_be_empty}


class VersionedModel(StrictModel):
    """Checks `version` first, since a newer file may hold unknown keys."""

    version: int = Field(1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _not_newer(cls, values: Any) -> Any:
        given = str(values.get("version")) if isinstance(values, dict) else ""
        ours = cls.model_fields["version"].default
        if re.fullmatch(r"\d{1,9}", given) and int(given) > ours:
            raise FieldError(newer_version(given, ours), "version")
        return values


def newer_version(given: object, ours: int) -> str:
    fields = {"given": given, "ours": ours}
    return tr("format version {given} is newer than version {ours}, which this mio-cua reads; upgrade it", **fields)


class FieldError(ValueError):
    """Carries the path of the wrong field, below the model whose validator raises it."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


def first_error(error: ValidationError) -> tuple[tuple[str | int, ...], str]:
    """Return the first error's path, and a line that describes it."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    place = (*first["loc"], *cause.place) if isinstance(cause, FieldError) else first["loc"]
    field = ".".join(map(str, place))
    return place, f"{field}: {cause or first['msg']}" if field else str(cause or first["msg"])


def error_at_line(path: Path, line: int, why: object) -> UsageError:
    return UsageError("{path}, line {line}: {why}", path=path, line=line, why=why)
