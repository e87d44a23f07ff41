"""Screens drawn with Pillow, and what the product sees in them."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mio_cua.config.settings import Settings
from mio_cua.core.redaction import Redactor
from mio_cua.perception.scene_builder import SceneBuilder
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.graph import CONTAINERS


def picture(words, size=(320, 128), paper="white", ink="black", scale=1):
    image = Image.new("RGB", [round(side * scale) for side in size], paper)
    for text, (x, y) in words.items():
        font = ImageFont.truetype("DejaVuSans.ttf" if text.isascii() else "wqy-microhei.ttc", round(15 * scale))
        ImageDraw.Draw(image).text((x * scale, y * scale), text, ink, font)
    return image


def pixels(image):
    return np.ascontiguousarray(np.asarray(image)[:, :, ::-1])


def new_builder(**settings):
    return SceneBuilder(Settings(**settings), Redactor(), lambda: None)


def seen(image, builder=None):
    nodes = observe_pixels(pixels(image), builder or new_builder()).scene.nodes
    return [node for node in nodes if node.role not in CONTAINERS]


def texts(image, builder=None):
    return [node.text for node in seen(image, builder)]
