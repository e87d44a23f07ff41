"""Finding where a text or a picture is."""

import json
from typing import Any, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.messages import tr
from mio_cua.engine.spec import seeing_spec
from mio_cua.engine.tool import OptionalPath, OptionalPattern, Tool, ToolContext, ToolResult
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, Node
from mio_cua.scene.targets import matching
from mio_cua.tools.observe import require_frame
from mio_cua.vision.images import load_image
from mio_cua.vision.template import find_picture

_MAX_MATCHES = 20


class Find(Tool):
    """The places in the window that show a text, or the picture in an image file, at any scale from half to double."""

    spec = seeing_spec(name="find", audiences=("mcp", "act"), gives_ids=True, coordinates="screen")

    text: OptionalPattern = Field(None, pattern=r"\S")
    image: OptionalPath = Field(None, min_length=1)
    likeness: float = Field(0.88, ge=0.6, le=1)

    @model_validator(mode="after")
    def _has_one_query(self) -> Self:
        if bool(self.text) == bool(self.image):
            raise ValueError(tr("give one of these: {ways}", ways="text; image"))
        return self

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.require_window()
        if self.image:
            found = self._pictures(ctx, self.image)
        else:
            found = [_match_info(node.box, node.confidence, node) for node in matching(ctx.scene, self.text or "")]
        cut = tr("only the first {count} matches are given", count=_MAX_MATCHES) if len(found) > _MAX_MATCHES else ""
        return ToolResult(True, cut, json.dumps(found[:_MAX_MATCHES], ensure_ascii=False))

    def _pictures(self, ctx: ToolContext, file: str) -> list[dict[str, Any]]:
        try:
            picture = load_image(ctx.paths.locate(file))
        except UsageError as error:
            raise ActionError("{why}", why=error) from None
        frame = require_frame(ctx.observation)
        matches = find_picture(frame.image, picture, self.likeness, ctx.scope.check)
        boxes = [(box.moved(*frame.box.corner), score) for box, score in matches]
        return [_match_info(box, score, ctx.scene.node_at(box.center)) for box, score in boxes]


def _match_info(box: Box, score: float, node: Node | None) -> dict[str, Any]:
    hit = node if node and node.role not in CONTAINERS else None
    x, y = box.center
    about = {"element_id": hit and hit.id, "role": hit and hit.role, "text": hit and hit.name}
    return {"x": x, "y": y, "bbox": list(box), "score": round(score, 3)} | about
