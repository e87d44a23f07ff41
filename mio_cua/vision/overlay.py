"""Draws each node's box and id on a screenshot."""

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from mio_cua.scene.geometry import Box, Viewport
from mio_cua.scene.graph import CONTAINERS, Scene
from mio_cua.vision.images import Frame, Image

_BGR = {"tree": (200, 90, 0), "both": (50, 130, 0), "vision": (40, 40, 200)}


def fit(frame: Frame, longest_side: int) -> Viewport:
    return Viewport(frame.box.corner, min(1.0, longest_side / max(frame.box.width, frame.box.height)))


def draw_overlay(frame: Frame, scene: Scene, viewport: Viewport | None = None) -> Image:
    viewport = viewport or Viewport(frame.box.corner)
    whole = viewport.to_picture(frame.box)
    size = max(1, whole.width), max(1, whole.height)
    picture = PIL.Image.fromarray(frame.image).resize(size, PIL.Image.Resampling.LANCZOS)
    clutter = np.asarray(cv2.Canny(np.asarray(picture), 150, 300), np.float32)
    pen = PIL.ImageDraw.Draw(picture)
    height = max(11, picture.height // 90)
    font = PIL.ImageFont.load_default(height)
    boxes = [(node, viewport.to_picture(node.box)) for node in scene.nodes if "blocked" not in node.states]
    for node, box in boxes:
        far_corner = max(box.left, box.right - 1), max(box.top, box.bottom - 1)
        pen.rectangle((*box.corner, *far_corner), None, _BGR[node.source])
    for node, box in boxes:
        width = int(font.getlength(str(node.id))) + 2
        tags = [tag for tag in _tag_boxes(box, width, height, node.role in CONTAINERS) if tag.share_in(whole) == 1]
        # The first place that hides about as little as any.
        tag = min(tags, key=lambda tag: clutter[tag.slices].mean() // 16, default=Box(*box.corner, width, height))
        clutter[tag.slices] = 1000
        pen.rectangle((*tag.corner, tag.right - 1, tag.bottom - 1), _BGR[node.source])
        pen.text((tag.left + 1, tag.center[1]), str(node.id), fill="white", font=font, anchor="lm")
    return np.asarray(picture)


def _tag_boxes(box: Box, width: int, height: int, is_container: bool) -> list[Box]:
    left, top, right, bottom = box.left, box.top, box.right - width, box.bottom - height
    inside = [(left, top), (right, top), (left, bottom), (right, bottom)]
    outside = [(left, top - height + 2), (left - width, top), (left, box.bottom - 2), (box.right, top)]
    return [Box(x, y, width, height) for x, y in (inside[::-1] if is_container else inside[:1] + outside + inside[1:])]
