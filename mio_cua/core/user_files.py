"""Reads the text and YAML files that users write."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, Field, ValidationError, model_validator

from mio_cua.core.decoding import Decoded, decode
from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.messages import tr

MAX_FILE_BYTES = 16 << 20  # the largest file that a tool reads
_MAX_MIB, _VALUES_A_MIB = 1, 100_000
_LOOK_ALIKE = re.compile(r"^[ -]*(?:\w+：|(?:\w+:)?[\xa0\u3000])", re.MULTILINE | re.ASCII)
_ModelT = TypeVar("_ModelT", bound=BaseModel)


def read_text(path: Path, max_bytes: int = _MAX_MIB << 20, encoding: str | None = None) -> str:
    """Return the file's text. `encoding` is for a file that isn't Unicode."""
    return read_decoded(path, max_bytes, encoding).text


def read_decoded(path: Path, max_bytes: int, encoding: str | None) -> Decoded:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device would block the read
            raise UsageError("{path} is not a file.", path=path)
        if path.stat().st_size > max_bytes:
            raise UsageError("{path} is larger than the limit of {limit} MiB.", path=path, limit=max_bytes >> 20)
        data = path.read_bytes()
    except OSError as error:
        raise UsageError("Can't read {path}: {why}.", path=path, why=error.strerror) from None
    return decode(data, path, encoding)


class _TextLoader(yaml.SafeLoader):
    """Leaves `No` and `007` as text; the field that receives a value decides its type."""

    yaml_implicit_resolvers: ClassVar[dict[str, list[Any]]] = {  # type: ignore[misc]
        first: [(tag, form) for tag, form in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


class StrictModel(BaseModel):
    """Rejects an unknown key, and names the nearest."""

    may_be_empty: ClassVar[tuple[str, ...]] = ()  # the optional fields for which "" is a value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values:
            if key not in known:
                raise FieldError(tr('unknown key; the nearest is "{near}"', near=nearest(str(key), known)), key)
        # Files and models both write an empty value for one that they don't give.
        optional = {field.alias or name for name, field in cls.model_fields.items() if field.default is None}
        optional -= {*cls.may_be_empty}
        return {key: v for key, v in values.items() if v is not None and (v != "" or key not in optional)}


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


def load_yaml(path: Path, model: type[_ModelT], max_mib: int = _MAX_MIB, encoding: str | None = None) -> _ModelT:
    """Load the file as a `model`. An error names its line and field."""
    text = read_text(path, max_mib << 20, encoding)
    try:
        loader = _TextLoader(text)
        root = loader.get_single_node()
        if root:
            _check_shape(root, path, max_mib * _VALUES_A_MIB)
        return model.model_validate((root and loader.construct_document(root)) or {})
    except yaml.MarkedYAMLError as error:
        line, why = error.problem_mark.line + 1 if error.problem_mark else 1, str(error.problem)
    except (yaml.YAMLError, RecursionError) as error:
        line, why = 1, str(error).splitlines()[0]
    except ValidationError as error:
        place, why = first_error(error)
        line = _line_of(root, place)
    # Pasted text and Chinese input methods leave characters that only look like YAML's.
    if (odd := _LOOK_ALIKE.search(text)) and abs((odd_line := text.count("\n", 0, odd.end()) + 1) - line) <= 1:
        name = unicodedata.name(odd[0][-1]).lower()
        line, why = odd_line, tr("a {character} stands where YAML needs a plain colon and spaces", character=name)
    raise error_at_line(path, line, why)


def error_at_line(path: Path, line: int, why: object) -> UsageError:
    return UsageError("{path}, line {line}: {why}", path=path, line=line, why=why)


def error_in_file(path: Path, error: FieldError, max_mib: int = _MAX_MIB, encoding: str | None = None) -> UsageError:
    """Locate an error that shows only once the file is in use."""
    line = _line_of(_TextLoader(read_text(path, max_mib << 20, encoding)).get_single_node(), error.place)
    return error_at_line(path, line, f"{'.'.join(map(str, error.place))}: {error}")


def _check_shape(root: yaml.Node, path: Path, limit: int) -> None:
    pending = [root]
    for _ in range(limit):
        if not pending:
            return
        node = pending.pop()
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if str(key.value) in keys:
                    why = tr('"{key}" is given twice', key=key.value)
                    raise yaml.MarkedYAMLError(problem=why, problem_mark=key.start_mark)
                keys.add(str(key.value))
                pending.append(value)
        if len(pending) > limit:
            break
    raise UsageError("{path} holds more than {limit} values.", path=path, limit=limit)


def _line_of(node: yaml.Node | None, place: Sequence[str | int]) -> int:
    if node is None:
        return 1
    for part in place:
        children: Mapping[str | int, yaml.Node] = {}
        if isinstance(node, yaml.MappingNode):
            children = {str(key.value): value for key, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            children = dict(enumerate(node.value))
        node = children.get(part, node)
    return int(node.start_mark.line) + 1
