"""A scenario's file: screens, the actions between them, and the expected end. docs/scenarios.md describes it."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from mio_cua.core.messages import tr
from mio_cua.core.textmatch import normalize
from mio_cua.core.user_files import FieldError, StrictModel, VersionedModel
from mio_cua.core.yaml_files import load_yaml
from mio_cua.scene.graph import ROLES, Role
from mio_cua.steps.printer import WrittenCall

MAX_MIB, MAX_SCREENS = 4, 2000
_MAX_PIXELS = 20_000
_ROLE_NAMES: dict[Role, str] = {
    "field": "input edit textbox textfield entry searchbox",
    "combo": "combobox dropdown select",
    "link": "hyperlink",
    "item": "listitem treeitem dataitem",
    "radio": "radiobutton",
    "tab": "tabitem",
    "button": "pushbutton splitbutton",
    "image": "icon",
}
_ROLE_OF = {name: role for role, names in _ROLE_NAMES.items() for name in names.split()} | {r: r for r in ROLES}
_SOURCE_OF = {"tree": "tree", "uia": "tree", "both": "both", "merged": "both"}


def _rounded(given: Any) -> Any:
    is_number = isinstance(given, str) and given.replace(".", "", 1).lstrip("-").isdecimal()
    return round(float(given)) if is_number else given


_Coordinate = Annotated[int, BeforeValidator(_rounded), Field(ge=-_MAX_PIXELS, le=_MAX_PIXELS)]
Size = Annotated[_Coordinate, Field(ge=0)]
Bbox = tuple[_Coordinate, _Coordinate, Size, Size]
ScenarioFiles = dict[str, str | None]  # a path that ends in / is a folder, and no content removes it


class ScreenElement(StrictModel):
    may_be_empty = ("value",)

    id: int | None = None
    role: Role = "text"
    text: str = ""
    value: str | None = None
    shown_as: str = ""
    states: tuple[str, ...] = ()
    bbox: Bbox | None = None
    source: str = "vision"
    surface: str | None = None  # the id of its dialog or menu
    parent: int | None = None
    labelled_by: int | None = None

    @field_validator("role", mode="before")
    @classmethod
    def _our_role(cls, role: object) -> object:
        if not isinstance(role, str):
            return role
        return _ROLE_OF.get("".join(filter(str.isalpha, normalize(role))).removesuffix("control"), "text")

    @field_validator("source")
    @classmethod
    def _our_source(cls, source: str) -> str:
        return _SOURCE_OF.get(normalize(source), "vision")


class ScreenWindow(StrictModel):
    id: str
    title: str = ""
    app: str = ""
    kind: Literal["window", "dialog", "popup", "tooltip"] = "window"
    modal: bool = False
    bbox: Bbox | None = None


class Action(StrictModel):
    do: WrittenCall
    to: str
    element: int | None = None  # its target; else the step's own target is looked up
    to_element: int | None = None
    effect: Literal["confirmed", "failed"] | None = None
    detail: str = ""
    files: ScenarioFiles = Field(default_factory=dict)
    clipboard: str | None = None


class Screen(StrictModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = ""
    like: str | None = None  # an earlier screen, of which this one gives only the differences
    window: str | None = None  # an id, which tells a new title from a new window
    active_window: str = ""
    app: str = ""
    bbox: Bbox | None = None
    dialogs: list[ScreenWindow] = Field(default_factory=list)
    others: list[ScreenWindow] = Field(default_factory=list)
    image: str | None = None
    gone: tuple[int, ...] = ()
    elements: list[ScreenElement] = Field(default_factory=list)
    actions: list[Action] = Field(default_factory=list)
    then: str | None = None  # the screen that follows with no action


INHERITED = ("window", "active_window", "app", "bbox", "dialogs", "others")


class Scenario(VersionedModel, Screen):
    """With no `screens`, it is one screen itself."""

    name: str = ""
    source: str = ""
    task: str = ""
    variables: dict[str, str] = Field(default_factory=dict)
    folder: str = "/home/user"
    home: str | None = None
    files: ScenarioFiles = Field(default_factory=dict)
    clipboard: str = ""
    screens: list[Screen] = Field(default_factory=list, max_length=MAX_SCREENS)
    end: str | None = None

    @cached_property
    def by_id(self) -> dict[str, Screen]:
        return {screen.id: screen for screen in self.screens or [self]}

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if self.screens and (own := next(iter(self.model_fields_set & set(Screen.model_fields)), None)):
            raise FieldError(tr("with `screens`, this belongs in one of them"), own)
        earlier: set[str] = set()
        for number, screen in enumerate(self.screens):
            screen.id = screen.id or str(number + 1)
            if screen.id in earlier:
                raise FieldError(tr('"{key}" is given twice', key=screen.id), "screens", number, "id")
            if screen.like and screen.like not in earlier:
                raise FieldError(tr("no earlier screen has this id"), "screens", number, "like")
            earlier.add(screen.id)
        references: list[tuple[tuple[str | int, ...], str | None]] = [(("end",), self.end)]
        for path, screen in self.screens_with_paths():
            references.append(((*path, "then"), screen.then))
            references += [((*path, "actions", n, "to"), action.to) for n, action in enumerate(screen.actions)]
        for path, id_ in references:
            if id_ is not None and id_ not in self.by_id:
                raise FieldError(tr("no screen has this id"), *path)
        if self.like:
            raise FieldError(tr("no earlier screen has this id"), "like")
        return self

    def screens_with_paths(self) -> list[tuple[tuple[str | int, ...], Screen]]:
        return [(("screens", number), screen) for number, screen in enumerate(self.screens)] or [((), self)]

    def whole(self, id_: str) -> Screen:
        """Return the screen with all that it inherits through `like`, and with an id for each element."""
        chain = [self.by_id[id_]]
        while chain[-1].like:
            chain.append(self.by_id[chain[-1].like])
        fields: dict[str, Any] = {}
        elements: dict[object, ScreenElement] = {}
        for screen in reversed(chain):
            fields |= {name: getattr(screen, name) for name in INHERITED if name in screen.model_fields_set}
            for gone in screen.gone:
                elements.pop(gone, None)
            taken: set[int | None] = {None}
            for element in screen.elements:
                elements[object() if element.id in taken else element.id] = element
                taken.add(element.id)
        unused = max((key for key in elements if isinstance(key, int)), default=0) + 1
        numbered = [
            element if isinstance(key, int) and key > 0 else element.model_copy(update={"id": max(unused, 1) + count})
            for count, (key, element) in enumerate(elements.items())
        ]
        return chain[0].model_copy(update=fields | {"elements": numbered})


def load_scenario(path: Path, encoding: str | None = None) -> Scenario:
    return load_yaml(path, Scenario, MAX_MIB, encoding)
