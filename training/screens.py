"""Stores a drawn screen with its labels."""

import json
from dataclasses import dataclass, field

import cv2
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Image
from training.sources import WORK

FOLDER = WORK / "screens"


def ink_in(image: Image, area: Box) -> Image:
    patch = image[area.slices].astype(np.int16)
    contrast = np.abs(patch - np.median(patch[[0, -1]], axis=(0, 1))).max(axis=2)
    return (contrast > max(20, 0.35 * contrast.max())).astype(np.uint8)


@dataclass
class Screen:
    image: Image
    scale: float
    labels: list[tuple[str, str, Box]] = field(default_factory=list)  # layer, kind, box

    def _visible(self, area: Box, view: Box | None) -> Box:
        return area.clip(Box(0, 0, self.image.shape[1], self.image.shape[0])).clip(view or area)

    def add(self, layer: str, kind: str, area: Box, view: Box | None = None) -> None:
        if min((box := self._visible(area, view))[2:]) >= 3:
            self.labels.append((layer, kind, box))

    def fit(self, layer: str, kind: str, area: Box, view: Box | None = None) -> None:
        """Labels the ink in an area that holds nothing else."""
        seen = self._visible(area, view)
        if min(seen[2:]) >= 3 and (box := Box(*cv2.boundingRect(ink_in(self.image, seen)))).area:
            least = round(8 * self.scale)  # a full stop or a minus needs a box that can be found
            box = box.grown(max(0, least - box.width + 1) // 2, max(0, least - box.height + 1) // 2)
            self.add(layer, kind, box.moved(*seen.corner))

    def save(self, name: str) -> None:
        FOLDER.mkdir(exist_ok=True)
        cv2.imwrite(str(FOLDER / f"{name}.png"), self.image, [cv2.IMWRITE_PNG_COMPRESSION, 1])
        (FOLDER / f"{name}.json").write_text(json.dumps({"scale": self.scale, "labels": self.labels}))
