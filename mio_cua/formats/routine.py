"""A routine's file. docs/routines.md describes it."""

from collections.abc import Mapping
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from mio_cua.formats.step_text import Written
from mio_cua.formats.variables import expand, names_in
from mio_cua.scene.masking import in_strings
from mio_cua.settings.config import Seconds
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import FaultAt, Strict, Versioned

HERE = "here"  # the variable that holds the working folder
WAIT_S = 20.0
Texts = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Model = TypeVar("Model", bound=BaseModel)


def filled(model: Model, variables: Mapping[str, str]) -> Model:
    """Return a place or a fingerprint with its variables put in."""
    return model.model_validate(in_strings(model.model_dump(mode="json"), lambda text: expand(text, variables)))


class Place(Strict):
    """Where a step is done."""

    may_be_empty = ("dialog",)

    app: str = ""
    window: str = ""
    dialog: str | None = None
    menu: bool = False
    says: str = ""  # a message box's message
    focus: str = ""  # the name of the control that takes the keys


class Column(Strict):
    """Where in its table one of a fingerprint's texts stands."""

    text: str
    number: int = Field(ge=1)
    heading: str = ""


class Fingerprint(Strict):
    role: str
    name: str = ""
    label: str = ""
    guessed: bool = False  # its role and name are from pixels
    row: Texts = ()
    columns: tuple[Column, ...] = ()
    under: Texts = ()
    neighbours: Texts = ()
    among: tuple[int, int] | None = None  # its number among look-alikes that nothing else tells apart, and their count
    picture: str = ""
    at: tuple[int, int] | None = None  # a point in it, which holds while it has this `size`
    size: tuple[int, int] | None = None


class Effect(Strict):
    opens: str | None = None
    closes: str | None = None
    shows: Texts = ()  # any one will do
    changes: bool = False
    errors: Texts = ()  # the error messages that the recorded run got too


class RoutineStep(Strict):
    model_config = ConfigDict(validate_by_name=True)

    do: Written
    place: Place | None = Field(None, alias="in")
    target: Fingerprint | None = None
    to: Fingerprint | None = None  # where a drag ends
    effect: Effect | None = None
    wait_s: Seconds | None = None


Steps = list[Annotated[RoutineStep, BeforeValidator(lambda given: {"do": given} if isinstance(given, str) else given)]]


class Routine(Versioned):
    version: int = Field(2, ge=1)
    task: str = ""
    variables: dict[str, str | None] = Field(default_factory=dict)  # one with no value must be given
    secrets: Texts = ()
    wait_s: Seconds = WAIT_S
    steps: Steps = Field(min_length=1, max_length=5000)

    @property
    def recorded_values(self) -> dict[str, str]:
        return {name: value for name, value in self.variables.items() if value is not None}

    @property
    def was_recorded_by_version_1(self) -> bool:
        return self.version == 1 and any(step.place for step in self.steps)

    def withheld(self, name: str) -> bool:
        """Whether a variable's recorded value is only the placeholder that a record has for a password or a secret."""
        return not {"password", *self.secrets}.isdisjoint(names_in(self.variables.get(name) or ""))

    @model_validator(mode="after")
    def _variables_are_known(self) -> Self:
        known = {HERE, *self.variables, *self.secrets}
        for number, step in enumerate(self.steps):
            for name in names_in(str(step.do.args)):
                if name not in known:
                    why = tr("{name} is neither among the variables nor read by an earlier step", name=name)
                    raise FaultAt(why, "steps", number, "do")
            known.add(str(step.do.args.get("save_as")))
        return self
