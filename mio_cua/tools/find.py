"""Finding where a text or a picture is."""

import json
from typing import Any, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.messages import tr
from mio_cua.engine.spec import ToolSpec
from mio_cua.engine.tool import OptionalPath, OptionalPattern, Tool, ToolContext, ToolResult
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, Node
from mio_cua.scene.targets import matching
from mio_cua.vision.images import load_image
from mio_cua.vision.template import find_picture

MOST_MATCHES = 20


class Find(Tool):
    """The places in the window that show a text, or the picture in an image file, at any scale from half to double."""

    spec = ToolSpec(
        name="find",
        group="Seeing",
        kind="read",
        acts_on="target",
        audiences=("mcp", "act"),
        gives_ids=True,
        coordinates="screen",
    )

    text: OptionalPattern = Field(None, pattern=r"\S")
    image: OptionalPath = Field(None, min_length=1)
    likeness: float = Field(0.88, ge=0.6, le=1)

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if bool(self.text) == bool(self.image):
            raise ValueError(tr("give one of these: {ways}", ways="text; image"))
        return self

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.require_window()
        if self.image:
            found = self._pictures(ctx, self.image)
        else:
            found = [_place(node.box, node.confidence, node) for node in matching(ctx.scene, self.text or "")]
        cut = tr("only the first {count} matches are given", count=MOST_MATCHES) * (len(found) > MOST_MATCHES)
        return ToolResult(True, cut, json.dumps(found[:MOST_MATCHES], ensure_ascii=False))

    def _pictures(self, ctx: ToolContext, file: str) -> list[dict[str, Any]]:
        try:
            picture = load_image(ctx.paths.locate(file))
        except UsageError as error:
            raise ActionError("{why}", why=error) from None
        if not (frame := ctx.observation.frame):
            raise ActionError("{why}", why=tr("the window is minimized; focus it to see it"))
        matches = find_picture(frame.image, picture, self.likeness, ctx.scope.check)
        boxes = [(box.moved(*frame.box.corner), score) for box, score in matches]
        return [_place(box, score, ctx.scene.node_at(box.center)) for box, score in boxes]


def _place(box: Box, score: float, node: Node | None) -> dict[str, Any]:
    there = node if node and node.role not in CONTAINERS else None
    x, y = box.center
    about = {"element_id": there and there.id, "role": there and there.role, "text": there and there.name}
    return {"x": x, "y": y, "bbox": list(box), "score": round(score, 3)} | about
