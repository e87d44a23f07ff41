"""Trains the quick reader on the lines that text_lines.py drew."""

import pickle
import random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mio_cua.vision.quick_reader import ALPHABET, HEIGHT
from training.export import export
from training.fitting import DEVICE, arguments, fit, layer
from training.sources import WORK

_COLUMNS = 6400  # in a batch
_GAP = 16
_PLACING = 0.2
_CODES = {char: code for code, char in enumerate(ALPHABET)}


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            layer(1, 32, 5, 2, 2),
            layer(32, 64, stride=2),
            layer(64, 64),
            layer(64, 96, stride=(2, 1)),
            layer(96, 160, (3, 1), padding=0),
        )
        self.context = nn.ModuleList(
            nn.Sequential(layer(160, 160, (1, 3), 1, (0, spread), (1, spread)), *layer(160, 160, 1, padding=0)[:2])
            for spread in (1, 2, 4, 1)
        )
        self.head = nn.Conv2d(160, 2 * len(ALPHABET), 1)

    def forward(self, ink: Tensor, in_line: Tensor | None = None) -> Tensor:
        """Two sets of scores for each four columns. `in_line` blanks a strip's gaps, as if each line ran alone."""

        def parted(features: Tensor) -> Tensor:
            return features if in_line is None else features * in_line[:: len(in_line) // features.shape[3]]

        features = ink
        for block in self.strokes:
            features = parted(block(features))
        for block in self.context:
            features = functional.relu(features + parted(block(features)))
        # The far end of the scores would take up most of the 8 bits.
        return self.head(features) if self.training else self.head(features).clamp(min=-20)


class Lines:
    def __init__(self) -> None:
        self.all = pickle.loads((WORK / "lines.pickle").read_bytes())

    def losses(self, model: nn.Module) -> dict[str, Tensor]:
        """A batch is one long strip of lines, so that its statistics don't depend on their length."""
        strip, spans, texts, left = np.zeros((HEIGHT, _COLUMNS), np.uint8), [], [], 0
        in_line = torch.zeros(_COLUMNS, dtype=torch.bfloat16, device=DEVICE)
        by_column = np.zeros(_COLUMNS // 2, np.int64)
        while True:
            image, text, places = random.choice(self.all)
            width = (
                round(image.shape[1] * random.uniform(0.9, 1.1) / 4) * 4 if random.random() < 0.4 else image.shape[1]
            )
            if left + width > _COLUMNS:
                break
            strip[:, left : left + width] = cv2.resize(image, (width, HEIGHT))
            in_line[left : left + width] = 1
            spans.append((left // 2, width // 2))
            texts.append([_CODES[char] for char in text])
            for code, (middle, room) in zip(texts[-1], (places * (width / image.shape[1])).tolist(), strict=True):
                reach = max(1, room / 5)
                by_column[max(0, round((left + middle - reach) / 2)) : round((left + middle + reach) / 2)] = code
            left += width + _GAP
        scores = model(torch.from_numpy(strip)[None, None].to(DEVICE) / 255, in_line)
        scores = scores.permute(0, 2, 3, 1).reshape(-1, len(ALPHABET)).float().log_softmax(-1)
        starts, lengths = torch.tensor(spans).T
        frames = (starts + torch.arange(lengths.max())[:, None]).clamp(max=len(scores) - 1)
        targets = torch.tensor([code for text in texts for code in text])
        loss = functional.ctc_loss(
            scores[frames], targets, lengths, torch.tensor([*map(len, texts)]), reduction="none", zero_infinity=True
        )
        # Being told where each character stands teaches far faster than the text alone.
        placing = functional.nll_loss(scores, torch.from_numpy(by_column).to(DEVICE), reduction="none") * in_line[::2]
        return {"line": loss.mean(), "place": _PLACING * placing.sum() / len(texts)}


if __name__ == "__main__":
    options = arguments(steps=30_000)
    fit("reader", reader := Reader(), (lines := Lines()).losses, options)
    export("reader", reader, [image[None, :, :, None] for image, *_ in random.sample(lines.all, 200)], 1 / 255, 0)
