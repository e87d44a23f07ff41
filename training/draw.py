"""Draws all the screens. Each process has its own scale and font smoothing, which a toolkit takes only at start."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from training.icons import all_icons

_SEEDS = {"web": range(10_000, 11_600, 40), "gtk": range(20_000, 20_440, 40), "qt": range(30_000, 30_480, 40)}


def _draw(toolkit: str, first: int, count: int) -> None:
    subprocess.run([sys.executable, "-m", f"training.{toolkit}_screens", str(first), str(count)], check=True)


if __name__ == "__main__":
    all_icons()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(_draw, name, first, seeds.step) for name, seeds in _SEEDS.items() for first in seeds]
    for job in jobs:
        job.result()
