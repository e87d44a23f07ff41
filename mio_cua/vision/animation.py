"""Writes pictures as a GIF or an MP4, one at a time, so that a long video takes no more memory than a short one."""

import functools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
from PIL import GifImagePlugin

from mio_cua.core.errors import UsageError
from mio_cua.vision.images import Image

Animation = Iterable[tuple[Image, float]]  # each picture, with the seconds that it shows for
BACKGROUND = 38, 33, 30


def _padded(image: Image, size: tuple[int, int]) -> Image:
    bottom, right = size[1] - image.shape[0], size[0] - image.shape[1]
    return np.asarray(cv2.copyMakeBorder(image, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=BACKGROUND), np.uint8)


def _changed(before: Image, after: Image) -> Sequence[int]:
    return cv2.boundingRect(functools.reduce(cv2.max, cv2.split(cv2.absdiff(before, after))))


def write_gif(file: BinaryIO, video: Animation, size: tuple[int, int]) -> None:
    last = None
    for picture, seconds in video:
        image = _padded(picture, size)
        left, top, width, height = (0, 0, *size) if last is None else _changed(last, image)
        part = PIL.Image.fromarray(image[top : top + max(1, height), left : left + max(1, width), ::-1]).quantize()
        if last is None:
            file.writelines(GifImagePlugin.getheader(part, info={"loop": 0})[0])
        timing = {"duration": max(20, seconds * 1000), "disposal": 1}
        file.writelines(GifImagePlugin.getdata(part, (left, top), include_color_table=True, **timing))
        last = image
    file.write(b";")


def check_mp4() -> None:
    try:
        import av  # noqa: F401
    except ImportError:
        raise UsageError("An MP4 needs the extra [video].", "Run `pip install av`, or write a .gif.") from None


def write_mp4(file: BinaryIO, video: Animation, size: tuple[int, int]) -> None:
    import av

    size = size[0] + size[0] % 2, size[1] + size[1] % 2
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", rate=10, options={"crf": "20", "preset": "veryfast"})
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        shown = 0
        for picture, seconds in video:
            frame = av.VideoFrame.from_ndarray(_padded(picture, size), format="bgr24").reformat(format="yuv420p")
            for _ in range(max(1, round(seconds * 10))):
                frame.pts, frame.time_base, shown = shown, Fraction(1, 10), shown + 1
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
