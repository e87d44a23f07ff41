"""Screens drawn with Pillow, and what the product sees in them."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mio_cua.perception.eyes import look_at_pixels
from mio_cua.perception.sight import Sight
from mio_cua.scene.graph import CONTAINERS
from mio_cua.scene.masking import Mask
from mio_cua.settings.config import Settings


def picture(words, size=(320, 128), paper="white", ink="black", scale=1):
    image = Image.new("RGB", [round(side * scale) for side in size], paper)
    for text, (x, y) in words.items():
        font = ImageFont.truetype("DejaVuSans.ttf" if text.isascii() else "wqy-microhei.ttc", round(15 * scale))
        ImageDraw.Draw(image).text((x * scale, y * scale), text, ink, font)
    return image


def pixels(image):
    return np.ascontiguousarray(np.asarray(image)[:, :, ::-1])


def new_sight(**settings):
    return Sight(Settings(**settings), Mask(), lambda: None)


def seen(image, sight=None):
    nodes = look_at_pixels(pixels(image), sight or new_sight()).scene.nodes
    return [node for node in nodes if node.role not in CONTAINERS]


def texts(image, sight=None):
    return [node.text for node in seen(image, sight)]
