"""What the three trainings share: the layer, the optimiser and the loop."""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.sources import WORK

Size = int | tuple[int, int]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def layer(
    inputs: int, outputs: int, kernel: Size = 3, stride: Size = 1, padding: Size = 1, spread: Size = 1
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, spread, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Muon(torch.optim.Optimizer):
    """Momentum with each step made orthogonal. Torch's own takes no convolutions."""

    def __init__(self, parameters: list[nn.Parameter], lr: float, decay: float) -> None:
        super().__init__(parameters, {"lr": lr})
        self._decay = decay

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.08)
            step = weight.grad.lerp(momentum, 0.92).flatten(1).bfloat16()
            step /= step.norm() + 1e-7
            for _ in range(5):
                gram = step @ step.T
                step = 3.4445 * step + (-4.775 * gram + 2.0315 * gram @ gram) @ step
            weight.mul_(1 - rate * self._decay).sub_(step.view(weight.shape), alpha=rate)


def arguments(steps: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--cooling", type=float, default=0.7, help="the share of the steps in which the rate falls")
    parser.add_argument("--resume", action="store_true", help="start from the last weights; with 0 steps, export them")
    parser.add_argument("--rate", type=float, default=1, help="a factor on the learning rate")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    np.random.seed(options.seed)
    torch.manual_seed(options.seed)
    return options


def weights_of(name: str) -> Path:
    return WORK / f"{name}.pt"


def fit(
    name: str, model: nn.Module, losses: Callable[[nn.Module], dict[str, Tensor]], options: argparse.Namespace
) -> None:
    """`losses` draws a batch, runs the model on it and returns the terms to lower."""
    if options.resume:
        model.load_state_dict(torch.load(weights_of(name)))
    model.to(DEVICE, memory_format=torch.channels_last).train()
    hidden = [weight for key, weight in model.named_parameters() if weight.ndim == 4 and "head" not in key]
    rest = [weight for weight in model.parameters() if not any(weight is other for other in hidden)]
    optimisers = {Muon(hidden, 0, 0.02): 0.008, torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0): 0.003}
    start, sums = time.monotonic(), {}
    for step in range(1, options.steps + 1):
        share = min(1, step / 40, 0.01 + (1 - step / options.steps) / max(options.cooling, 1e-9))
        with torch.autocast(DEVICE, torch.bfloat16):
            terms = losses(model)
        sum(terms.values()).backward()
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * share * options.rate
            optimiser.step()
            optimiser.zero_grad()
        sums = {key: sums.get(key, 0) + term.item() for key, term in terms.items()}
        if step % 200 == 0 or step == options.steps:
            means = " ".join(f"{key} {total / (step % 200 or 200):.4f}" for key, total in sums.items())
            print(f"{name} {step} {time.monotonic() - start:.0f} s {means}", flush=True)
            torch.save(model.state_dict(), weights_of(name))
            sums = {}
    model.cpu().to(memory_format=torch.contiguous_format).eval()
