"""The icons of the fetched sets, drawn at any size."""

import json
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gi
import numpy as np

from mio_cua.vision.images import Image
from training.icon_names import our_name
from training.sources import ICON_SETS, NPM, SHARE, WORK

gi.require_version("GdkPixbuf", "2.0")
from gi.repository import GdkPixbuf  # noqa: E402


@dataclass(frozen=True)
class Icon:
    family: str
    name: str  # ours; empty for an icon that we have no name for
    source: bytes | Path
    one_colour: bool

    def draw(self, size: int, colour: tuple[int, int, int] = (0, 0, 0)) -> Image:
        """RGBA, `size` pixels square."""
        loader = GdkPixbuf.PixbufLoader()
        loader.set_size(size, size)
        loader.write(self.source.read_bytes() if isinstance(self.source, Path) else self.source)
        loader.close()
        pixels = np.frombuffer(loader.get_pixbuf().add_alpha(False, 0, 0, 0).get_pixels(), np.uint8)
        image = pixels.reshape(size, size, 4).copy()
        if self.one_colour:
            image[:, :, :3] = colour
        return image


def iconify_set(folder: Path) -> Iterator[Icon]:
    data = json.loads((folder / "icons.json").read_text())
    for theirs, icon in data["icons"].items():
        if (name := our_name(theirs)) is not None:
            sizes = {"left": 0, "top": 0, "width": 16, "height": 16} | data | icon
            side = max(sizes["width"], sizes["height"])
            left, top = sizes["left"] - (side - sizes["width"]) / 2, sizes["top"] - (side - sizes["height"]) / 2
            svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {side} {side}">{icon["body"]}</svg>'
            yield Icon(folder.name, name, svg.encode(), "currentColor" in icon["body"])


def desktop_theme(folder: Path) -> Iterator[Icon]:
    for file in sorted(folder.glob("*/*/*.*g")):
        name = our_name(file.name.split(".")[0])
        # A program's logo says nothing by its name, and there are thousands in each size.
        wanted = "apps" not in file.parts or ("24x24" in file.parts and not name)
        if wanted and name is not None and file.exists():
            yield Icon(folder.name, name, file, "symbolic" in file.name)


@cache
def all_icons() -> list[Icon]:
    if (kept := WORK / "icons.pickle").exists():
        return pickle.loads(kept.read_bytes())
    themes = ("Adwaita", "Tango", "gnome", "elementary-xfce", "oxygen/base", "Papirus")
    icons = [icon for name in ICON_SETS.split() for icon in iconify_set(NPM / "@iconify-json" / name)]
    icons += [icon for theme in themes for icon in desktop_theme(SHARE / "icons" / theme)]
    icons = [icon for n, icon in enumerate(icons) if icon.name or n % 4 == 0]
    kept.write_bytes(pickle.dumps(icons))
    return icons
