"""A statement about the screen or a file that the runner can check for itself."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mio_cua.core.messages import tr
from mio_cua.core.user_files import StrictModel
from mio_cua.engine.spec import Arg
from mio_cua.scene.text import quote


class Evidence(StrictModel):
    text: Annotated[str | None, Arg.PATTERN] = Field(
        None, description="Exact text on screen or in a title; or in the node or file given"
    )
    element_id: Annotated[int | None, Arg.NODE_ID] = None
    state: Literal["checked", "unchecked", "selected"] | None = Field(None, description="Of element_id")
    path: Annotated[str | None, Arg.PATH] = Field(None, description="A file or folder that exists")
    absent: bool = Field(False, description="The opposite holds")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not ((self.text or "").strip() or self.path or (self.element_id and (self.state or self.absent))):
            raise ValueError(tr("give text, path, or element_id with state or absent"))
        return self

    def __str__(self) -> str:
        parts = (
            self.absent and "no",
            self.text and quote(self.text),
            self.state,
            self.element_id and f"{'in ' if self.text or self.state else ''}[{self.element_id}]",
            self.path and f"{'in ' if self.text else ''}file {quote(self.path)}",
        )
        return " ".join(part for part in parts if part)
