"""Trains the detector on the drawn screens."""

import json
import random
from random import randint

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mio_cua.vision.detector import KINDS, inset_of
from training.export import export
from training.fitting import DEVICE, arguments, fit, layer
from training.layouts import chance
from training.screens import FOLDER

_WIDTH, _HEIGHT, _BATCH = 320, 224, 8
_LAYERS = list(KINDS)
# Crops are drawn around labels, more often around the rare kinds.
_INTEREST = {"text text": 0.25, "mark icon": 0.5, "text header": 0.6, "text menu": 0.6, "text button": 0.3}
_INTEREST |= {"frame field": 2, "frame combo": 3, "frame textarea": 3, "frame slider": 6, "text dots": 3}


def _interest(on: str, kind: str, box: list[int]) -> float:
    is_lone_sign = on == "text" and box[2] < 1.3 * box[3]
    return 0.9 if is_lone_sign else _INTEREST.get(f"{on} {kind}", 1)


class Detector(nn.Module):
    """Convolutions only, so that a changed part can be run again by itself."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 32, 6, 4), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 64, stride=2), layer(64, 64))
        self.coarse = layer(64, 96, stride=2)
        self.context = nn.ModuleList(layer(96, 96, padding=spread, spread=spread) for spread in (1, 2, 1, (1, 2)))
        self.from_coarse, self.middle_up = layer(96, 64, 1, padding=0), layer(64, 64)
        self.from_middle, self.fine_up = layer(64, 32, 1, padding=0), layer(32, 32)
        self.core_head = nn.Conv2d(32, 4 * len(KINDS), 1)
        self.kind_head = nn.Conv2d(64, sum(map(len, KINDS.values())), 1)
        nn.init.constant_(self.core_head.bias, -3)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """For each layer, whether a 2-pixel cell is in a thing's core; and the kind for each 8-pixel cell."""
        fine = self.fine(pixels)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        for block in self.context:
            coarse = coarse + block(coarse)
        middle = self.middle_up(middle + functional.interpolate(self.from_coarse(coarse), scale_factor=2))
        fine = self.fine_up(fine + functional.interpolate(self.from_middle(middle), scale_factor=2))
        return self.core_head(fine), self.kind_head(middle)


class Screens:
    def __init__(self) -> None:
        self._screens = []
        for file in sorted(FOLDER.glob("*.json")):
            if labels := json.loads(file.read_text())["labels"]:
                rows = np.array([(_LAYERS.index(on), KINDS[on].index(kind), *box) for on, kind, box in labels], float)
                interest = np.cumsum([_interest(*label) for label in labels]).tolist()
                self._screens.append((cv2.imread(str(file.with_suffix(".png"))), rows, interest))

    def crop(self) -> tuple[np.ndarray, np.ndarray]:
        image, rows, interest = random.choice(self._screens)
        zoom = random.uniform(0.85, 1.3) if chance(0.3) else 1
        width, height = min(round(_WIDTH / zoom), image.shape[1]), min(round(_HEIGHT / zoom), image.shape[0])
        x, y, w, h = random.choices(rows, cum_weights=interest)[0][2:]
        left = int(np.clip(x + w * random.random() - randint(20, width - 20), 0, image.shape[1] - width))
        top = int(np.clip(y + h * random.random() - randint(20, height - 20), 0, image.shape[0] - height))
        crop = cv2.resize(image[top : top + height, left : left + width], (_WIDTH, _HEIGHT))
        rows = rows.copy()
        rows[:, 2:] = (rows[:, 2:] - (left, top, 0, 0)) * ((_WIDTH / width, _HEIGHT / height) * 2)
        seen = (rows[:, 2:4] < (_WIDTH, _HEIGHT)).all(axis=1) & (rows[:, 2:4] + rows[:, 4:] > 0).all(axis=1)
        return _recoloured(crop), rows[seen]

    def losses(self, model: nn.Module) -> dict[str, Tensor]:
        crops = [self.crop() for _ in range(_BATCH)]
        pixels = torch.from_numpy(np.stack([crop for crop, _ in crops])).to(DEVICE).permute(0, 3, 1, 2)
        targets = zip(*(_targets(rows) for _, rows in crops), strict=True)
        cores, core_weights, kinds, kind_weights = (torch.from_numpy(np.stack(part)).to(DEVICE) for part in targets)
        core_scores, kind_scores = model(pixels.bfloat16() / 128 - 1)
        cores, core_weights = (functional.pixel_unshuffle(part, 2) for part in (cores, core_weights))
        terms = {"core": 20 * functional.binary_cross_entropy_with_logits(core_scores.float(), cores, core_weights)}
        for n, scores in enumerate(kind_scores.split([len(kinds) for kinds in KINDS.values()], dim=1)):
            where = kind_weights[:, n] > 0
            wrong = functional.cross_entropy(
                scores.permute(0, 2, 3, 1)[where].float(), kinds[:, n][where], reduction="none"
            )
            terms[_LAYERS[n]] = (wrong * kind_weights[:, n][where]).sum() / (_BATCH * 60)
        return terms


def _recoloured(crop: np.ndarray) -> np.ndarray:
    if chance(0.2):
        crop = crop[:, :, random.sample(range(3), 3)]
    if chance(0.08):
        crop = 255 - crop
    if chance(0.25):
        contrast = random.uniform(0.55, 1)
        crop = cv2.convertScaleAbs(crop, alpha=contrast, beta=random.uniform(0, 255 * (1 - contrast)))
    if chance(0.05):
        crop = cv2.imdecode(
            cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, randint(50, 90)])[1], cv2.IMREAD_COLOR
        )
    return crop


def _cells(left: float, top: float, right: float, bottom: float, size: int) -> tuple[slice, slice]:
    first_x, first_y, last_x, last_y = (max(0, int(edge / size + 0.5)) for edge in (left, top, right, bottom))
    return slice(first_y, last_y), slice(first_x, last_x)


def _targets(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    cores = np.zeros((len(KINDS), _HEIGHT, _WIDTH), np.uint8)
    core_weights = np.ones((len(KINDS), _HEIGHT // 2, _WIDTH // 2), np.float32)
    kinds = np.zeros((len(KINDS), _HEIGHT // 8, _WIDTH // 8), np.int64)
    kind_weights = np.zeros(kinds.shape, np.float32)
    for on, kind, x, y, w, h in rows.tolist():
        on, inset = int(on), inset_of(_LAYERS[int(on)], min(w, h))
        core = x + inset, y + inset, x + w - inset, y + h - inset
        cores[on][_cells(*core, 1)] = 255
        # A lone digit must count nearly as much as a long line, and so must the gap between two captions.
        weight = float(np.clip(45 / (w * h) ** 0.5, 0.6, 5))
        for near, least in (
            ((x, y, x + w, y + h), weight),
            ((x - 8, y, x + 4, y + h), 2.5),
            ((x + w - 4, y, x + w + 8, y + h), 2.5),
        ):
            patch = core_weights[on][_cells(*near, 2)]
            np.maximum(patch, least, out=patch)
        if weight > 2:  # against taking a sign for an icon, or the reverse
            other = core_weights[1 - min(on, 1)][_cells(x, y, x + w, y + h, 2)]
            np.maximum(other, weight, out=other)
        cells = _cells(core[0] - 3.9, core[1] - 3.9, core[2] + 3.9, core[3] + 3.9, 8)
        kinds[on][cells] = kind
        kind_weights[on][cells] = 1.5 / max(1, kinds[on][cells].size) ** 0.75
    halved = np.stack([cv2.resize(core, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for core in cores])
    return halved.astype(np.float32) / 255, core_weights, kinds, kind_weights


if __name__ == "__main__":
    options = arguments(steps=39_000)
    fit("detector", detector := Detector(), (screens := Screens()).losses, options)
    export("detector", detector, [screens.crop()[0][None] for _ in range(100)], step=1 / 128, zero=128)
