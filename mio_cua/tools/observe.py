"""The scene, its text and its picture, for a caller that is not shown them at every turn."""

import io
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import PIL.Image
from PIL.PngImagePlugin import PngInfo
from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.file_edits import save
from mio_cua.core.messages import tr
from mio_cua.engine.menu_search import menu_paths
from mio_cua.engine.spec import OptionalPattern, ScreenX, ScreenY, seeing_spec
from mio_cua.engine.tool import NodeTool, OptionalPath, Tool, ToolContext, ToolResult, paginate
from mio_cua.perception.pictures import compose, picture_of, screen_of
from mio_cua.perception.scene_builder import Observation
from mio_cua.scene.geometry import Box, Viewport
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, STATIC, Node, Window
from mio_cua.scene.targets import matching
from mio_cua.scene.text import scene_text
from mio_cua.vision.images import Frame, load_image
from mio_cua.vision.template import find_picture

_SCENE_CHARS = 12_000
_MAX_MATCHES = 20
_MAX_ZOOM = 4
_OUR_MARK = "Software", "mio-cua"


def _require_frame(observation: Observation) -> Frame:
    if not (frame := observation.frame):
        raise ActionError("{why}", why=tr("the window is minimized; focus it to see it"))
    return frame


def _window_frame(observation: Observation) -> Frame:
    frame, capture = _require_frame(observation), observation.capture
    if capture.unseen and all(part.partial for part in capture.frames) and not frame.image.std():
        raise ActionError("{why}", why=capture.unseen)
    return frame


def _screen_frame(ctx: ToolContext, box: Box) -> tuple[Frame, list[Window]]:
    def pixels_of(window: Window) -> Frame:
        if (own := ctx.observation.frame) and window in ctx.scene.surfaces:
            return Frame(own.crop(part := window.box.clip(own.box)), part)
        frame = ctx.desktop.capture(window)
        return Frame(ctx.image_redactor.without_secrets(frame.image), frame.box)

    return compose(box, ctx.observation.capture, pixels_of)


class ObserveScene(Tool):
    """The target window as text: a line for each row, a node as role [element_id]"name"="value" states. \
Any node not disabled can be clicked; +type, +check, +select and +scroll mark what else it offers. \
Other windows are listed last."""

    spec = seeing_spec(name="observe_scene", audiences=("mcp", "compact", "act"), gives_ids=True, coordinates="picture")

    image: bool = Field(False, description="Also its picture")
    max_elements: int | None = Field(None, ge=1)
    offset: int = Field(0, ge=0)

    def run(self, ctx: ToolContext) -> ToolResult:
        scene, frame = ctx.scene, ctx.observation.frame
        picture = picture_of(frame, scene.surfaces) if self.image and frame else None
        if self.max_elements and len(scene.nodes) > self.max_elements:
            kept = _first_nodes(scene.nodes, self.max_elements)
            scene = replace(scene, nodes=tuple(kept), notes=(*scene.notes, _truncation_note(kept, scene.nodes)))
        text = scene_text(scene, None, picture.viewport if picture else ctx.options.viewport)
        return replace(paginate(text, self.offset, _SCENE_CHARS), picture=picture)


def _first_nodes(nodes: Sequence[Node], limit: int) -> list[Node]:
    """Return so many nodes, in their order. Those that a dialog blocks are the first to be left out."""
    ids = {node.id for node in sorted(nodes, key=lambda node: "blocked" in node.states)[:limit]}
    return [node for node in nodes if node.id in ids]


def _truncation_note(kept: Sequence[object], found: Sequence[object]) -> str:
    return tr("only {count} of {total} are given", count=len(kept), total=len(found)) if len(kept) < len(found) else ""


def listing(found: Sequence[object], limit: int) -> ToolResult:
    """Return a JSON list, with a line for each item."""
    lines = [json.dumps(item, ensure_ascii=False, separators=(",", ":")) for item in found[:limit]]
    return ToolResult(True, _truncation_note(lines, found), "[" + ",\n".join(lines) + "]")


class OcrText(Tool):
    """Each text in the window, with its bbox: left, top, width and height in screen pixels."""

    spec = seeing_spec(name="ocr_text", audiences=("mcp",), coordinates="screen")

    max_items: int = Field(200, ge=1, le=1000)

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.require_window()
        found = [
            {"text": text[:500], "bbox": list(node.ink or node.box)}
            for node in ctx.scene.nodes
            if node.role not in CONTAINERS and not node.states & {ICON, HIDDEN}
            if (text := node.value or node.shown_as or node.text)
        ]
        return listing(found, self.max_items)


class AnalyzePage(Tool):
    """The window's controls, each with its element_id and bbox in screen pixels. Works from pixels alone too."""

    spec = seeing_spec(name="analyze_page", audiences=("mcp",), gives_ids=True, coordinates="screen")

    max_elements: int = Field(100, ge=1, le=1000)

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.require_window()
        found = [
            {"element_id": node.id, "role": node.role, "text": node.name[:200], "bbox": list(node.box)}
            for node in ctx.scene.nodes
            if node.actions and node.role not in CONTAINERS and not (node.ref and node.role in STATIC)
        ]
        return listing(found, self.max_elements)


class Screenshot(Tool):
    """A picture of the target window; later x,y are its pixels. With path, it is saved at full size instead."""

    spec = seeing_spec(
        name="screenshot",
        audiences=("model", "mcp"),
        gives_picture=True,
        destructive=True,
        gives_ids=True,
        coordinates="picture",
    )

    path: OptionalPath = Field(None, pattern=r"(?i)\.(png|jpe?g)$")
    screen: bool = Field(False, description="All the windows on its monitor")

    def risk(self, ctx: ToolContext) -> str | None:
        if not self.path:
            return None
        if os.path.lexists(path := ctx.paths.locate(self.path)) and not _is_our_picture(path):
            return tr("it overwrites {path}", path=path)
        return ctx.paths.risk(self.path)

    def run(self, ctx: ToolContext) -> ToolResult:
        if self.screen:
            frame, windows = _screen_frame(ctx, screen_of(ctx.desktop, ctx.scene.window))
        else:
            ctx.require_window()
            frame, windows = _window_frame(ctx.observation), list(ctx.scene.surfaces)
        if not self.path:
            return ToolResult(True, ctx.observation.capture.unseen, picture=picture_of(frame, windows))
        path, info = ctx.paths.locate(self.path), PngInfo()
        info.add_text(*_OUR_MARK)
        kind, data = "png" if path.suffix.lower() == ".png" else "jpeg", io.BytesIO()
        PIL.Image.fromarray(frame.image[:, :, ::-1]).save(data, kind, pnginfo=info, comment=_OUR_MARK[1])
        save(path, data.getvalue())
        origin = tr("it shows the screen's pixels from {x},{y}", x=frame.box.left, y=frame.box.top)
        detail = "; ".join(filter(None, (str(path), origin, ctx.observation.capture.unseen)))
        return ToolResult(True, detail, paths=(path,))


def _is_our_picture(path: Path) -> bool:
    try:
        with PIL.Image.open(path if path.is_file() else io.BytesIO()) as picture:
            return _OUR_MARK in picture.info.items() or picture.info.get("comment") == _OUR_MARK[1].encode()
    except (OSError, PIL.Image.DecompressionBombError):
        return False


class Zoom(NodeTool):
    """A magnified picture of a node, or of the region from x1,y1 to x2,y2. Later x,y are not its pixels."""

    spec = seeing_spec(
        name="zoom",
        audiences=("model", "mcp"),
        gives_picture=True,
        needs_target=False,
        summary_args=("x1", "y1", "x2", "y2"),
    )

    x1: ScreenX = None
    y1: ScreenY = None
    x2: ScreenX = None
    y2: ScreenY = None

    @property
    def _region(self) -> Box | None:
        edges = [edge for edge in (self.x1, self.y1, self.x2, self.y2) if edge is not None]
        return Box.from_edges(*edges) if len(edges) == 4 else None

    @model_validator(mode="after")
    def _has_a_region(self) -> Self:
        if not (self.selector.is_given or (self._region and self._region.area)):
            raise ValueError(tr("give one of these: {ways}", ways="element_id; target; x1 < x2, y1 < y2"))
        return self

    def run(self, ctx: ToolContext) -> ToolResult:
        wanted = ctx.target.node.box.grown(8, 8) if ctx.target else self._region
        assert wanted
        if not (box := wanted.clip(Box.around(monitor.box for monitor in ctx.desktop.monitors()))).area:
            raise ActionError("That region is off the screen.")
        picture = picture_of(_screen_frame(ctx, box)[0], (), _MAX_ZOOM)
        return ToolResult(True, ctx.observation.capture.unseen, picture=picture)


class Find(Tool):
    """The places in the window that show a text, or the picture in an image file, at any scale from half to double. \
Also the paths of closed menus' items with that text."""

    spec = seeing_spec(name="find", audiences=("model", "mcp", "act"), gives_ids=True, coordinates="screen")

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
        if ctx.options.has_one_viewport:
            found = [_in_viewport(match, ctx.options.viewport) for match in found]
        cut = tr("only the first {count} matches are given", count=_MAX_MATCHES) if len(found) > _MAX_MATCHES else ""
        paths = menu_paths(ctx, self.text) if self.text else []
        menus = tr("in the menus: {paths}", paths=", ".join(paths)) if paths else ""
        return ToolResult(
            True, "; ".join(filter(None, (menus, cut))), json.dumps(found[:_MAX_MATCHES], ensure_ascii=False)
        )

    def _pictures(self, ctx: ToolContext, file: str) -> list[dict[str, Any]]:
        try:
            picture = load_image(ctx.paths.locate(file))
        except UsageError as error:
            raise ActionError("{why}", why=error) from None
        frame = _require_frame(ctx.observation)
        matches = find_picture(frame.image, picture, self.likeness, ctx.scope.check)
        boxes = [(box.moved(*frame.box.corner), score) for box, score in matches]
        return [_match_info(box, score, ctx.scene.node_at(box.center)) for box, score in boxes]


def _match_info(box: Box, score: float, node: Node | None) -> dict[str, Any]:
    hit = node if node and node.role not in CONTAINERS else None
    x, y = box.center
    about = {"element_id": hit and hit.id, "role": hit and hit.role, "text": hit and hit.name}
    return {"x": x, "y": y, "bbox": list(box), "score": round(score, 3)} | about


def _in_viewport(match: dict[str, Any], viewport: Viewport) -> dict[str, Any]:
    box = viewport.to_picture(Box(*match["bbox"]))
    return match | {"x": box.center[0], "y": box.center[1], "bbox": list(box)}
