"""Trains the model that names icons."""

import pickle
from collections import defaultdict
from collections.abc import Sequence
from random import choice, randint

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mio_cua.scene.geometry import Box
from mio_cua.vision import ink
from mio_cua.vision.icons import as_input
from training.export import export
from training.fitting import DEVICE, arguments, fit, layer
from training.icon_names import NAMES
from training.icons import all_icons
from training.layouts import chance
from training.sources import WORK

TUNING_FAMILY = "mynaui"
_BATCH = 128
_UNNAMED = 0.16
_DRAWN = 64
# Turning or mirroring one of these makes another, or the same again.
_TURNS = ["up", "back", "down", "forward"]
_MIRRORED = {
    "undo": "redo",
    "redo": "undo",
    "next": "previous",
    "previous": "next",
    "back": "forward",
    "forward": "back",
}
_MIRRORED |= {"align left": "align right", "align right": "align left"}
_HANDED = {
    "play",
    "italic",
    "bold",
    "check",
    "help",
    "terminal",
    "send",
    "volume",
    "mute",
    "list",
    "log out",
    "history",
}


class Namer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            layer(3, 40, 5, 2, 2),
            layer(40, 48),
            layer(48, 96, stride=2),
            layer(96, 96),
            layer(96, 128, stride=2),
            layer(128, 128),
        )
        self.whole = nn.Sequential(layer(128, 64, 1, padding=0), layer(64, 256, 4, padding=0), nn.Dropout(0.2))
        self.head = nn.Conv2d(256, len(NAMES), 1)

    def forward(self, icon: Tensor) -> Tensor:
        return self.head(self.whole(self.shapes(icon)))


def _drawn() -> list[tuple[str, str, bool, np.ndarray]]:
    if not (file := WORK / "drawn-icons.pickle").exists():
        icons = [icon for n, icon in enumerate(all_icons()) if icon.name or n % 2]
        file.write_bytes(pickle.dumps([(i.family, i.name, i.one_colour, i.draw(_DRAWN)) for i in icons]))
    return pickle.loads(file.read_bytes())


def on_screen(rgba: np.ndarray, one_colour: bool, varied: bool = True) -> np.ndarray:
    """The model's input for the icon, at a size and in colours that a theme might give it."""
    size = choice([12, 14, 16, 16, 16, 16, 18, 20, 20, 22, 24, 24, 24, 28, 32, 32, 48])
    if varied and one_colour and chance(0.3):
        rgba = choice([cv2.dilate, cv2.dilate, cv2.erode])(rgba, np.ones((n := choice([2, 2, 3]), n), np.uint8))
    if varied and chance(0.6):
        warp = np.eye(2, 3) + np.random.normal(0, ((0.05, 0.03, 1.5), (0.03, 0.05, 1.5)))
        warp[:, 2] += (_DRAWN / 2 - warp[:, :2].sum(axis=1) * _DRAWN / 2) + 4
        rgba = cv2.warpAffine(rgba, warp, (_DRAWN + 8, _DRAWN + 8))
    small = cv2.resize(rgba, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32)
    dark = chance(0.3)
    paper = randint(20, 80) if dark else randint(220, 255)
    tint = np.random.uniform(-50, 50, 3) * chance(0.3) + (randint(170, 255) if dark else randint(0, 130))
    colours = tint.clip(0, 255) if one_colour else small[:, :, 2::-1]
    if not one_colour and chance(0.15):  # disabled
        colours = colours.mean(axis=2, keepdims=True).repeat(3, axis=2)
    image = (paper + (colours - paper) * small[:, :, 3:] / 255).astype(np.uint8)
    image = cv2.copyMakeBorder(image, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(paper,) * 3)
    box = Box(*cv2.boundingRect((small[:, :, 3] > 60).astype(np.uint8))).moved(2, 2)
    return as_input(ink.cut_out(image, box))


def _batch(icons: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(icons)).permute(0, 3, 1, 2) / 128 - 1


class Icons:
    def __init__(self) -> None:
        self._by_name = defaultdict(lambda: defaultdict(list))
        self.for_tuning = []
        for family, name, one_colour, rgba in _drawn():
            (self.for_tuning if family == TUNING_FAMILY else self._by_name[name][family]).append(
                (name, one_colour, rgba)
            )
        self._by_name = {name: list(families.values()) for name, families in self._by_name.items()}

    def example(self) -> tuple[np.ndarray, int]:
        name, one_colour, rgba = choice(choice(self._by_name["" if chance(_UNNAMED) else choice(NAMES)]))
        if name in _TURNS:
            rgba, name = np.rot90(rgba, turns := randint(0, 3)), _TURNS[(_TURNS.index(name) + turns) % 4]
        elif name in ("more", "options", "close", "add", "settings", "link", "refresh", "cut", "attach", "fullscreen"):
            rgba = np.rot90(rgba, choice([0, 0, 0, 1, 2, 3]))
        if name not in _HANDED and chance(0.25):
            rgba, name = rgba[:, ::-1], _MIRRORED.get(name, name)
        return on_screen(np.ascontiguousarray(rgba), one_colour), NAMES.index(name)

    def losses(self, model: nn.Module) -> dict[str, Tensor]:
        icons, names = zip(*(self.example() for _ in range(_BATCH)), strict=True)
        scores = model(_batch(icons).to(DEVICE)).flatten(1).float()
        return {"name": functional.cross_entropy(scores, torch.tensor(names, device=DEVICE), label_smoothing=0.05)}


if __name__ == "__main__":
    options = arguments(steps=7000)
    fit("namer", namer := Namer(), (icons := Icons()).losses, options)
    named = [
        (on_screen(rgba, plain, varied=False), NAMES.index(name)) for name, plain, rgba in icons.for_tuning if name
    ]
    guesses = namer(_batch([icon for icon, _ in named])).flatten(1).argmax(dim=1).numpy()
    print(f"right on {TUNING_FAMILY}: {np.mean(guesses == [name for _, name in named]):.1%} of {len(named)}")
    samples = [np.stack([icons.example()[0] for _ in range(16)]) for _ in range(20)]
    export("namer", namer, samples, step=1 / 128, zero=128, names="\n".join(NAMES))
