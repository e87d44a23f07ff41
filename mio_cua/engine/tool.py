"""What a tool is. Its fields are its arguments, and its docstring is what a model reads."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from mio_cua.core.keys import MODIFIERS, parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.user_files import StrictModel
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget, Selector
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import Query
from mio_cua.scene.text import describe, quote

PAGE_CHARS = 8000
MAX_WAIT_S = 300


def _only_modifiers(text: str) -> str:
    if (chord := parse_chord(text)).key not in MODIFIERS:
        raise ValueError(tr('"{key}" is not a modifier; use {known}', key=chord.key, known=", ".join(MODIFIERS)))
    return str(chord)


Keys = Annotated[str, AfterValidator(lambda text: str(parse_chord(text)))]
Modifiers = Annotated[str, AfterValidator(_only_modifiers)]


@dataclass(frozen=True)
class ToolResult:
    confirmed: bool = False
    detail: str = ""
    output: str | None = None
    doubts: tuple[str, ...] = ()  # what could not be verified


def paginate(text: str, offset: int = 0, size: int = PAGE_CHARS) -> ToolResult:
    """A part of a long text, saying how to get the rest."""
    end = offset + size
    more = tr("cut at {end} of {total} characters; offset={end} gives more", end=end, total=len(text))
    return ToolResult(True, more if end < len(text) else "", text[offset:end])


class Tool(StrictModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    tool: ClassVar[str]
    kind: ClassVar[Literal["input", "window", "read", "write"]]
    for_models: ClassVar[bool] = True
    said: ClassVar[tuple[str, ...] | None] = None  # the arguments that describe a call; by default, all that are given

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        """What the call points at in `scene`. Ids and coordinates mean what they meant in `shown`."""
        return None

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        """Why a person must agree first. Changes nothing."""
        return None

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        raise NotImplementedError

    def words(self, target: ResolvedTarget | None = None) -> str:
        given = self.model_dump(exclude_defaults=True, mode="json", by_alias=True)
        names = [name for name in (given if self.said is None else self.said) if name in given]
        required = {field.alias or name for name, field in type(self).model_fields.items() if field.is_required()}
        parts = [_plain(given[name]) if name in required else f"{name}={_plain(given[name])}" for name in names]
        return " ".join([self.tool, *parts])


def _plain(value: Any) -> str:
    return (
        quote(value, 80)
        if isinstance(value, str)
        else ",".join(map(_plain, value[:5]))
        if isinstance(value, list)
        else str(value).lower()
    )


class NodeTool(Tool):
    """A tool that acts on a node."""

    required_action: ClassVar[str | None]  # the candidate action that the node must offer
    needs_target: ClassVar[bool] = True

    element_id: int | None = None
    target: str | None = Field(None, min_length=1)
    role: str | None = None
    near: str | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return None, None

    @property
    def selector(self) -> Selector:
        return selector_for(self.element_id, self.target and Query(self.target, self.role, self.near), self.point)

    @model_validator(mode="after")
    def _aimed(self) -> Self:
        if self.needs_target and not self.selector.ways:
            coordinates = [name for name in ("x", "y", "x1", "y1") if name in type(self).model_fields]
            ways = "element_id", "target", ", ".join(coordinates)
            raise ValueError(tr("give one of these: {ways}", ways="; ".join(filter(None, ways))))
        return self

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        return self.selector.resolve(scene, shown, self.required_action)

    def words(self, target: ResolvedTarget | None = None) -> str:
        name, _, arguments = super().words().partition(" ")
        place = describe(target.node) if target and not target.point else str(self.selector)
        return " ".join(filter(None, (name, place, arguments)))


def selector_for(
    element_id: int | None, query: Query | Literal[""] | None, point: tuple[int | None, int | None]
) -> Selector:
    x, y = point
    return Selector(element_id or None, query or None, None if x is None or y is None else (x, y))


class PointTool(NodeTool):
    """A tool that acts on a node, or at a point of a canvas."""

    x: int | None = None
    y: int | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return self.x, self.y
