"""What a tool is. Its fields are its arguments, and its docstring is what a model reads."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from mio_cua.formats.keys import MODIFIERS, parse_chord
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import Query
from mio_cua.scene.text import describe, quote
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import Strict
from mio_cua.tools.aim import Aim, Spot
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

PAGE_CHARS = 8000
MAX_WAIT_S = 300


def _only_modifiers(text: str) -> str:
    if (chord := parse_chord(text)).key not in MODIFIERS:
        raise ValueError(tr('"{key}" is not a modifier; use {known}', key=chord.key, known=", ".join(MODIFIERS)))
    return str(chord)


Keys = Annotated[str, AfterValidator(lambda text: str(parse_chord(text)))]
Modifiers = Annotated[str, AfterValidator(_only_modifiers)]


@dataclass(frozen=True)
class Outcome:
    confirmed: bool = False
    detail: str = ""
    output: str | None = None
    doubts: tuple[str, ...] = ()  # what could not be verified


def page(text: str, offset: int = 0, size: int = PAGE_CHARS) -> Outcome:
    """A part of a long text, saying how to get the rest."""
    end = offset + size
    more = tr("cut at {end} of {total} characters; offset={end} gives more", end=end, total=len(text))
    return Outcome(True, more if end < len(text) else "", text[offset:end])


class Tool(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    tool: ClassVar[str]
    kind: ClassVar[Literal["input", "window", "read", "write"]]
    for_models: ClassVar[bool] = True
    said: ClassVar[tuple[str, ...] | None] = None  # the arguments that describe a call; by default, all that are given

    def aim(self, scene: Scene, shown: Scene) -> Aim | None:
        """What the call points at in `scene`. Ids and coordinates mean what they meant in `shown`."""
        return None

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        """Why a person must agree first. Changes nothing."""
        return None

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        raise NotImplementedError

    def words(self, aim: Aim | None = None) -> str:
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


class Aimed(Tool):
    """A tool that acts on a node."""

    offered: ClassVar[str | None]  # the candidate action that the node must offer
    needs_aim: ClassVar[bool] = True

    element_id: int | None = None
    target: str | None = Field(None, min_length=1)
    role: str | None = None
    near: str | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return None, None

    @property
    def spot(self) -> Spot:
        return spot(self.element_id, self.target and Query(self.target, self.role, self.near), self.point)

    @model_validator(mode="after")
    def _aimed(self) -> Self:
        if self.needs_aim and not self.spot.ways:
            coordinates = [name for name in ("x", "y", "x1", "y1") if name in type(self).model_fields]
            ways = "element_id", "target", ", ".join(coordinates)
            raise ValueError(tr("give one of these: {ways}", ways="; ".join(filter(None, ways))))
        return self

    def aim(self, scene: Scene, shown: Scene) -> Aim | None:
        return self.spot.resolve(scene, shown, self.offered)

    def words(self, aim: Aim | None = None) -> str:
        name, _, arguments = super().words().partition(" ")
        place = describe(aim.node) if aim and not aim.point else str(self.spot)
        return " ".join(filter(None, (name, place, arguments)))


def spot(element_id: int | None, query: Query | Literal[""] | None, point: tuple[int | None, int | None]) -> Spot:
    x, y = point
    return Spot(element_id or None, query or None, None if x is None or y is None else (x, y))


class Pointed(Aimed):
    """A tool that acts on a node, or at a point of a canvas."""

    x: int | None = None
    y: int | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return self.x, self.y
