"""How well icons are named, on families that the model has never seen.

Run it after benchmarks/windows.py:  .venv/bin/python benchmarks/icons.py
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
from accuracy import our_nodes
from windows import CACHE, ROOT

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import ICON

sys.path.insert(0, str(ROOT))
from training.icon_names import our_name

_PITCH, _ACROSS = 48, 20


def iconoir() -> list[tuple[str, str]]:
    icons = json.loads((CACHE / "iconoir/icons.json").read_text())["icons"]
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{}</svg>'
    return [(our_name(name), svg.format(icon["body"])) for name, icon in icons.items() if our_name(name)]


def theme(pattern: str) -> list[tuple[str, str]]:
    files = {file.resolve(): our_name(file.stem) for file in sorted(Path("/usr/share/icons").glob(pattern))}
    return [(name, file.read_text()) for file, name in files.items() if name]


def named(icons: list[tuple[str, str]], size: int) -> list[str]:
    """Draws the icons in rows with Chromium, and gives the name of the node that the whole product finds at each."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, tags, places = Path(name), [], []
        for number, (_, svg) in enumerate(icons):
            (folder / f"{number}.svg").write_text(svg)
            places.append(box := Box(20 + number % _ACROSS * _PITCH, 20 + number // _ACROSS * _PITCH, size, size))
            tags.append(f'<img src={number}.svg width={size} style="position:absolute;left:{box.left};top:{box.top}">')
        (folder / "icons.html").write_text("<body bgcolor=#f6f6f6>" + "".join(tags))
        offline = ["unshare", "-rn", "chromium", "--headless", "--no-sandbox", f"--user-data-dir={folder}/profile"]
        shot = [
            f"--screenshot={folder}/icons.png",
            f"--window-size=1000,{places[-1].bottom + 200}",
            folder / "icons.html",
        ]
        subprocess.run([*offline, *shot], check=True, capture_output=True)
        nodes = [node for node in our_nodes(cv2.imread(f"{folder}/icons.png")) if ICON in node.states]
    return [next((node.text for node in nodes if box.contains(node.box.center)), "") for box in places]


def main() -> None:
    families = {"Iconoir": (iconoir(), 20), "Breeze": (theme("breeze/actions/22/*.svg"), 22)}
    families["Yaru"] = theme("Yaru/scalable/actions/*.svg"), 16
    for family, (icons, size) in families.items():
        pairs = zip(icons, named(icons, size), strict=True)
        counts = Counter("right" if ours == name else "wrong" if ours else "unnamed" for (name, _), ours in pairs)
        shares = ", ".join(f"{counts[kind] / len(icons):.1%} {kind}" for kind in ("right", "wrong", "unnamed"))
        print(f"{family}, {len(icons)} icons at {size} px: {shares}")


if __name__ == "__main__":
    main()
