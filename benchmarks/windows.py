"""The real windows and pages that perception is measured on.

Thresholds and training data may be changed after a look at TUNING. HELD_OUT is for the figures alone: none of its
applications, pages, themes or icon themes is in the training data or in TUNING.

Run as root on Debian, this file installs them and the peers:  .venv/bin/python benchmarks/windows.py
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support.stage import Stage  # noqa: E402

from mio_cua.desktop.common.launch_profiles import with_profile  # noqa: E402
from mio_cua.desktop.linux.x11 import virtual  # noqa: E402
from mio_cua.desktop.linux.x11.connection import Connection, xid  # noqa: E402

CACHE = ROOT / ".cache/benchmark"
PACKAGES = """geany qpdfview libreoffice-writer libreoffice-calc libreoffice-gtk3 gnumeric keepassxc speedcrunch
xarchiver sqlitebrowser pcmanfm-qt pcmanfm-qt-l10n abiword xfce4-terminal
xfce4-taskmanager qt5ct gtk-3-examples python3.11-doc sqlite3-doc debian-reference-zh-cn yaru-theme-gtk
yaru-theme-icon greybird-gtk-theme breeze-icon-theme kde-style-breeze libqt5svg5 featherpad-l10n qttranslations5-l10n
iproute2 locales inkscape gimp libgail-common libatk-adaptor firefox-esr thunderbird xdotool"""
NPM = ("uikit@3", "admin-lte@2", "fomantic-ui@2", "@iconify-json/iconoir")
_NOTES = "Meeting notes\n\nOrder 4471 ships on 3 March.\nCall the supplier about invoice 208.\ntotal = 12 * 7\n"
_SHEET = "Item,Count,Price\nBolts,120,0.15\nNuts,80,0.05\nWashers,,0.02\nHinges,6,3.40\n"


@dataclass(frozen=True)
class Case:
    name: str
    command: str
    steps: str = ""  # that lead to the screen to measure
    theme: str = "Adwaita"
    scale: float = 1
    chinese: bool = False
    is_large: bool = False  # it is maximised on a screen of 1080p

    @property
    def is_page(self) -> bool:
        return self.command.startswith("chromium")


def _page(name: str, address: str, scale: float = 1) -> Case:
    return Case(name, f"chromium --force-device-scale-factor={scale} {address}")


_DOCS = "/usr/share/doc"
TUNING = [
    Case("galculator", "galculator"),
    Case("galculator 200%", "galculator", theme="Adwaita:dark", scale=2),
    Case("galculator options", "galculator", 'click "Edit"; click "Preferences"'),
    Case("mousepad replace", "mousepad notes.txt", "press ctrl+r"),
    Case("mousepad options", "mousepad --preferences", theme="Adwaita:dark"),
    Case("mousepad save", "mousepad", "press ctrl+s"),
    Case("mousepad menu", "mousepad notes.txt", 'click "Edit"'),
    Case("thunar", "thunar /usr/share/X11"),
    Case("thunar list zh", "thunar /usr/share/X11", "press ctrl+2", chinese=True),
    Case("featherpad", "featherpad notes.txt", "press ctrl+f"),
    Case("featherpad options", "featherpad", "press ctrl+shift+p"),
    Case("featherpad zh 150%", "featherpad", "press ctrl+shift+p", scale=1.5, chinese=True),
    Case("widget factory", "gtk3-widget-factory"),
    Case("print editor", "gtk4-print-editor"),
    Case("task manager", "xfce4-taskmanager"),
    Case("qt5ct", "qt5ct"),
    _page("sqlite docs", f"{_DOCS}/sqlite3/docs.html"),
    _page("sqlite limits 125%", f"{_DOCS}/sqlite3/datatype3.html", 1.25),
    _page("adminlte form", f"{CACHE}/admin-lte/pages/forms/general.html"),
    _page("adminlte table", f"{CACHE}/admin-lte/pages/tables/simple.html"),
    _page("adminlte mail", f"{CACHE}/admin-lte/pages/mailbox/mailbox.html"),
]
HELD_OUT = [
    Case("geany", "geany notes.txt", theme="Yaru"),
    Case("geany options", "geany", "press ctrl+alt+p", theme="Greybird"),
    Case("geany replace zh", "geany notes.txt", "press ctrl+h", theme="Yaru", chinese=True),
    Case("gnumeric format", "gnumeric --no-splash parts.csv", "press ctrl+1", theme="Yaru-dark"),
    Case("writer", "libreoffice --nologo --writer notes.txt", theme="Yaru"),
    Case("calc", "libreoffice --nologo --calc", theme="Greybird"),
    Case("gnumeric", "gnumeric --no-splash parts.csv", theme="Yaru"),
    Case("abiword", "abiword notes.txt", theme="Greybird"),
    Case("xarchiver 200%", "xarchiver", theme="Yaru", scale=2),
    Case("writer find", "libreoffice --nologo --writer notes.txt", "press ctrl+h", theme="Greybird-dark"),
    Case("terminal options", "xfce4-terminal --preferences", theme="Yaru-dark"),
    Case("qpdfview", "qpdfview", theme="Breeze"),
    Case("keepassxc", "keepassxc", "press ctrl+,", theme="Breeze"),
    Case("speedcrunch 150%", "speedcrunch", theme="Breeze", scale=1.5),
    Case("sqlitebrowser", "sqlitebrowser", theme="Breeze"),
    Case("pcmanfm-qt zh", "pcmanfm-qt /usr/share/X11", theme="Breeze", chinese=True),
    _page("python index", f"{_DOCS}/python3.11/html/index.html"),
    _page("python library 125%", f"{_DOCS}/python3.11/html/library/functions.html", 1.25),
    _page("debian reference zh", "/usr/share/debian-reference/ch02.zh-cn.html"),
    _page("uikit form", f"{CACHE}/uikit/tests/form.html"),
    _page("uikit table", f"{CACHE}/uikit/tests/table.html"),
    _page("uikit buttons 150%", f"{CACHE}/uikit/tests/button.html", 1.5),
    _page("fomantic login", f"{CACHE}/fomantic-ui/examples/login.html"),
    _page("fomantic inputs", f"{CACHE}/fomantic-ui/examples/components/input.html"),
]
LARGE = [
    Case("large calc", "libreoffice --nologo --calc orders.fods", is_large=True),
    Case("large writer", "libreoffice --nologo --writer letter.txt", is_large=True),
    Case("large inkscape", "inkscape /usr/share/inkscape/examples/eastern-motive-P4G.svg", is_large=True),
    Case("large gimp", f"gimp --no-splash {ROOT}/artifacts/v1/looks/0002.png", is_large=True),
    Case("large firefox", f"firefox-esr {_DOCS}/python3.11/html/library/functions.html", is_large=True),
    Case("large thunderbird", "thunderbird", is_large=True),
]


def install() -> None:
    subprocess.run(["apt-get", "-qq", "install", "--yes", "--no-install-recommends", *PACKAGES.split()], check=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    for package in NPM:
        packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=CACHE, text=True).strip()
        (folder := CACHE / package.rpartition("/")[2].partition("@")[0]).mkdir(exist_ok=True)
        subprocess.run(["tar", "xf", CACHE / packed, "--strip-components=1", "-C", folder], check=True)
    shutil.rmtree(CACHE / "peer", ignore_errors=True)
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", CACHE / "peer", "cua-driver"], check=True)


def _variables(case: Case) -> list[str]:
    values = {"GTK_THEME": case.theme, "GDK_SCALE": int(case.scale), "QT_SCALE_FACTOR": case.scale}
    if case.theme == "Breeze":
        values |= {"QT_STYLE_OVERRIDE": "Breeze", "XDG_CURRENT_DESKTOP": "KDE", "KDE_SESSION_VERSION": 5}
    if case.chinese:
        values |= {"LANGUAGE": "zh_CN", "LC_ALL": "zh_CN.UTF-8", "LANG": "zh_CN.UTF-8", "LOCPATH": CACHE / "locales"}
        (CACHE / "locales").mkdir(exist_ok=True)
        if not (compiled := CACHE / "locales/zh_CN.UTF-8").exists():
            subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", compiled], check=True)
    return [f"{name}={value}" for name, value in values.items()]


def _write_documents(home: Path) -> None:
    (home / "letter.txt").write_text(_NOTES * 40)
    rows = [(f"Order {number}", *_NOTES.split()[number % 15 :][:5]) for number in range(300)]
    cells = ("".join(f"<t:table-cell><x:p>{text}</x:p></t:table-cell>" for text in row) for row in rows)
    spaces = {"office": "office", "t": "table", "x": "text"}.items()
    (home / "orders.fods").write_text(
        '<?xml version="1.0"?><office:document office:mimetype="application/vnd.oasis.opendocument.spreadsheet" '
        + " ".join(f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in spaces)
        + "><office:body><office:spreadsheet><t:table>"
        + "".join(f"<t:table-row>{row}</t:table-row>" for row in cells)
        + "</t:table></office:spreadsheet></office:body></office:document>"
    )


def start_maximised(stage: Stage, command: str, variables: Sequence[str] = ()) -> None:
    """Start an application, close what greets a new user, maximise its window, and make that the target."""
    stage.start("env", *variables, *with_profile(command.split(), stage.folder, offline=True))
    time.sleep(4)
    main = max(stage.desktop.windows(), key=lambda window: window.box.area)
    for other in stage.desktop.windows():
        if other.id != main.id and other.kind in ("window", "dialog"):
            stage.desktop.close_window(other)
    with contextlib.closing(Connection(stage.desktop.env)) as x:
        states = (x.atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("VERT", "HORZ"))
        x.tell(x.root, x.window(xid(main)), "_NET_WM_STATE", 1, *states)
        x.display.sync()
    stage.person_focuses(main)
    time.sleep(2)
    stage.runtime.start_in(None)
    stage.look()


@contextlib.contextmanager
def opened(case: Case) -> Iterator[Stage]:
    """The case at rest on a virtual desktop of its own, as the target."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        mock.patch.object(virtual, "SIZE", (1920, 1080) if case.is_large else virtual.SIZE),
        contextlib.closing(Stage(home := Path(name), allow_private=["keepassxc"])) as stage,
    ):
        (home / "notes.txt").write_text(_NOTES)
        (home / "parts.csv").write_text(_SHEET)
        icons = "Adwaita" if "Adwaita" in case.theme else "Yaru" if "Yaru" in case.theme else "breeze"
        (home / ".config/gtk-3.0").mkdir(parents=True)
        (home / ".config/gtk-3.0/settings.ini").write_text(f"[Settings]\ngtk-icon-theme-name={icons}\n")
        if case.is_large:
            _write_documents(home)
            start_maximised(stage, case.command, _variables(case))
            yield stage
            return
        stage.start("env", *_variables(case), *with_profile(case.command.split(), home, offline=True))
        time.sleep(4 if case.is_page or "office" in case.command else 1.5)  # for late trees and second windows
        stage.runtime.start_in(None)
        stage.look()
        if case.steps:
            stage.do(case.steps)
            time.sleep(1)
        stage.runtime.start_in(None)
        yield stage


if __name__ == "__main__":
    install()
