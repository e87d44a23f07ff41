"""Receipts and pictures as a client gets them, within what clients take."""

import base64
from collections.abc import Container
from dataclasses import replace
from typing import Any

import cv2

from mio_cua.core.messages import tr
from mio_cua.engine.calls import Receipt
from mio_cua.perception.pictures import Picture
from mio_cua.scene.geometry import Viewport
from mio_cua.scene.graph import Scene
from mio_cua.scene.text import scene_text
from mio_cua.server.messages import Reply
from mio_cua.vision.images import Image, to_png

MAX_TOKENS = 21_000  # of text; clients cut at 25,000, and a picture counts too
_MAX_IMAGE_BYTES = 600_000  # with its base64 and the text, under 1 MB
_NEW_SURFACE_CHARS = 2500


def tokens_in(text: str) -> float:
    """Return an upper bound on the tokens in a text, also for digits, hashes, Chinese and emoji."""
    return sum(map(_weight, text))


def _weight(char: str) -> float:
    if char.isascii():
        return 0.5 if "a" <= char <= "z" or char == " " else 1
    return 2 if char <= "\uffff" else 4


def fitting(text: str, tokens: float) -> str:
    """Return the longest start of the text that fits, ending with a line where it can."""
    if 4 * len(text) <= tokens:
        return text
    for end, char in enumerate(text):
        if (tokens := tokens - _weight(char)) < 0:
            return text[: text.rfind("\n", end // 2, end) + 1 or end]
    return text


def fit_output(receipt: Receipt, tokens: float, offset: int | None) -> Receipt:
    """Cut the output to the tokens, and say how to get the rest. `offset` is None for a tool that takes none."""
    if receipt.output is None or (kept := fitting(receipt.output, tokens)) == receipt.output:
        return receipt
    if offset is None:
        cut = tr("cut at {end} of {total} characters; ask for less", end=len(kept), total=len(receipt.output))
    else:
        cut = tr("cut to fit; offset={end} gives more", end=offset + len(kept))
    detail = f"{receipt.detail}; {cut}" if receipt.detail and not receipt.data.next_offset else cut
    data = receipt.data.model_copy(update={"next_offset": None if offset is None else offset + len(kept)})
    return receipt.model_copy(update={"output": kept, "detail": detail, "data": data})


def render_receipt(receipt: Receipt) -> str:
    how = f" ({receipt.route}, {receipt.timings_ms.get('total', 0) / 1000:.1f} s)" if receipt.route else ""
    return f"{receipt.action}: {receipt.outcome}{how}"


def new_surfaces(before: Container[str], scene: Scene, viewport: Viewport) -> str:
    """Return the nodes of a window, dialog or menu that has come up, since a diff only names it."""
    new = tuple(surface for surface in scene.surfaces if surface.id not in before and surface.kind != "tooltip")
    only_new = replace(scene, surfaces=new, others=())
    return scene_text(only_new, _NEW_SURFACE_CHARS, viewport, more="(more: observe_scene)") if new else ""


def describe_picture(picture: Picture, persistent: bool) -> str:
    size = "Picture {1}x{0}.".format(*picture.image.shape)
    if not persistent:
        (left, top), scale = picture.viewport
        return f"{size} Its x,y is at {left} + x/{scale:.4g}, {top} + y/{scale:.4g} on the screen."
    return f"{size} x,y are now its pixels; if you see it at another width, give that as image_width."


def encoded(image: Image) -> tuple[str, bytes]:
    """Return its media type and bytes. It is never scaled down, since that would move the coordinates."""
    kind, data = "image/png", to_png(image)
    for quality in (85, 60, 30, 10):
        if len(data) > _MAX_IMAGE_BYTES:
            kind, data = "image/jpeg", cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
    return kind, data


def content_of(reply: Reply) -> list[dict[str, Any]]:
    blocks: list[dict[str, Any]] = []
    room = MAX_TOKENS + 2000.0
    for text in filter(None, reply.texts):
        kept = fitting(text, room)
        room -= tokens_in(kept)
        kept += "" if kept == text else "…"
        blocks.append({"type": "text", "text": kept.encode(errors="replace").decode()})
    for kind, data in map(encoded, reply.images[-1:]):
        blocks.append({"type": "image", "mimeType": kind, "data": base64.b64encode(data).decode()})
    return blocks
