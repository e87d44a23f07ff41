"""Fetches the fonts, themes, icons and phrases that the models learn from, without installing them."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / ".cache/training"
MODELS = ROOT / "mio_cua/vision/models"
SHARE = WORK / "debian/usr/share"
NPM = WORK / "node_modules"

FONTS = """inter roboto-unhinted open-sans noto-core noto-cjk liberation2 cantarell crosextra-carlito crosextra-caladea
firacode hack jetbrains-mono wine freefont-ttf wqy-zenhei wqy-microhei arphic-uming inconsolata oxygen
quicksand cabin go dejavu-core dejavu-extra"""
NPM_FONTS = "ubuntu source-sans-3 ibm-plex-sans montserrat poppins nunito fira-sans merriweather hind gelasio"
GTK_THEMES = "arc-theme numix-gtk-theme materia-gtk-theme mate-themes orchis-gtk-theme"
ICON_THEMES = """adwaita-icon-theme tango-icon-theme gnome-icon-theme elementary-xfce-icon-theme oxygen-icon-theme
papirus-icon-theme"""
PHRASES = "libgtk-3-common gimp-data evolution-common nautilus-data gedit-common wamerican"
FRAMEWORKS = "bootstrap@5 bootswatch@5 bulma@1 98.css xp.css 7.css @picocss/pico purecss water.css"
ICON_SETS = """mdi material-symbols ic lucide tabler bi feather heroicons ph ri fluent carbon ion fa6-solid fa6-regular
octicon codicon ant-design icon-park-outline icon-park-solid mingcute bx bxs uil eva radix-icons ep tdesign solar
hugeicons majesticons teenyicons gg la jam akar-icons gravity-ui flowbite clarity fluent-mdl2 ooui zondicons
flat-color-icons fluent-color vscode-icons mynaui"""


def fetch() -> None:
    packages = [f"fonts-{name}" for name in FONTS.split()] + f"{GTK_THEMES} {ICON_THEMES} {PHRASES}".split()
    (debs := WORK / "debs").mkdir(parents=True, exist_ok=True)
    subprocess.run(["apt-get", "-qq", "download", *packages], cwd=debs, check=True)
    for deb in sorted(debs.glob("*.deb")):
        subprocess.run(["dpkg", "--extract", deb, WORK / "debian"], check=True)
    from_npm = [f"@iconify-json/{name}" for name in ICON_SETS.split()] + FRAMEWORKS.split()
    from_npm += [f"@fontsource/{name}" for name in NPM_FONTS.split()]
    (WORK / "package.json").write_text(json.dumps({"private": True}))
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *from_npm], cwd=WORK, check=True)
    _unpack_web_fonts()


def _unpack_web_fonts() -> None:
    from fontTools.ttLib import TTFont

    (folder := SHARE / "fonts/web").mkdir(exist_ok=True)
    for weight in ("400-normal", "700-normal", "400-italic"):
        for file in NPM.glob(f"@fontsource/*/files/*-latin-{weight}.woff"):
            font = TTFont(file)
            font.flavor = None
            font.save(folder / f"{file.stem}.ttf")


def use_fetched(smoothing: str | None, hinting: str = "hintslight") -> None:
    """Makes this process and its children see the fetched fonts and themes. With no smoothing, the program chooses."""
    edits = {
        "antialias": f"<bool>{str(smoothing != 'none').lower()}</bool>",
        "rgba": f"<const>{'rgb' if smoothing == 'rgb' else 'none'}</const>",
        "lcdfilter": "<const>lcddefault</const>",
        "hintstyle": f"<const>{hinting}</const>",
    }
    rules = "".join(f'<edit name="{name}" mode="assign">{value}</edit>' for name, value in edits.items() if smoothing)
    file = WORK / f"fonts-{smoothing}-{hinting}.conf"
    file.write_text(
        f"<fontconfig><dir>{SHARE}/fonts</dir><cachedir>{WORK}/font-cache</cachedir>"
        + f'<match target="font">{rules}</match>' * bool(rules)
        + "</fontconfig>"
    )
    os.environ.update(FONTCONFIG_FILE=str(file), XDG_DATA_DIRS=f"{SHARE}:/usr/share", NO_AT_BRIDGE="1")


if __name__ == "__main__":
    fetch()
