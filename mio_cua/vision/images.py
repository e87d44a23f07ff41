"""Images are arrays of height, width and BGR bytes."""

import hashlib
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
from numpy.typing import NDArray

from mio_cua.core.errors import UsageError
from mio_cua.scene.geometry import Box

Image = NDArray[np.uint8]
MAX_PIXELS = 40_000_000
# One fixed filter takes less than half the time of the best for each row, for a file that is a tenth larger.
_PNG_OPTIONS = [cv2.IMWRITE_PNG_COMPRESSION, 3, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP]


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    box: Box
    partial: bool = False  # some or all of it couldn't be captured, and is blank

    def crop(self, box: Box) -> Image:
        return self.image[box.relative_to(self.box).slices]

    def same_as(self, other: "Frame") -> bool:
        return self.box == other.box and (
            self.image is other.image or not cv2.norm(self.image, other.image, cv2.NORM_INF)
        )


def bounds(image: Image) -> Box:
    return Box(0, 0, image.shape[1], image.shape[0])


def without_alpha(bgra: Image) -> Image:
    return np.asarray(cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR), np.uint8)


def load_image(path: Path) -> Image:
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as file:
            if file.width * file.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            picture = PIL.ImageOps.exif_transpose(file).convert("RGBA")
    except PIL.Image.DecompressionBombError:
        raise UsageError("{path} has more than {limit} million pixels.", path=path, limit=MAX_PIXELS // 10**6) from None
    except (OSError, SyntaxError, ValueError) as error:
        raise UsageError("Can't read {path}: {why}.", path=path, why=getattr(error, "strerror", "") or error) from None
    on_white = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture)
    return np.ascontiguousarray(np.asarray(on_white)[:, :, 2::-1])


def from_png(data: bytes) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), np.uint8)


def to_png(image: Image) -> bytes:
    return cv2.imencode(".png", image, _PNG_OPTIONS)[1].tobytes()


def digest_of(image: Image) -> bytes:
    return hashlib.sha256(image.data).digest() + len(image).to_bytes(4)
