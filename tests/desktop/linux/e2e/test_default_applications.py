"""Which application `open` chooses, among desktop entries that the test installs."""

import os

import pytest

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.linux.xdg.launcher import XdgLauncher
from mio_cua.desktop.options import DesktopOptions

FODT = "application/vnd.oasis.opendocument.text-flat-xml"
# Each rival comes before the right choice in the order of the entries.
ENTRIES = {
    "libreoffice-calc": "Categories=Office;Spreadsheet;\nComment=Perform calculations\nMimeType=text/csv;",
    "libreoffice-writer": f"Categories=Office;WordProcessor;\nMimeType=text/plain;{FODT};",
    "net": "Categories=WebBrowser;\nMimeType=text/html;image/png;application/pdf;application/xml;",
    "paint": "Categories=Graphics;\nMimeType=application/pdf;image/png;",
    "reader": "Categories=Office;Viewer;\nMimeType=application/pdf;",
    "sums": "Categories=Utility;Calculator;",
    "texts": "Categories=Utility;TextEditor;\nMimeType=text/plain;",
}


@pytest.fixture
def chosen(home):
    (home / "data/applications").mkdir(parents=True)
    (home / "data/mime").symlink_to("/usr/share/mime")
    for name, keys in ENTRIES.items():
        (home / f"data/applications/{name}.desktop").write_text(f"[Desktop Entry]\nName={name}\nExec=true %U\n{keys}")
    env = os.environ | {"XDG_DATA_DIRS": str(home / "data"), "XDG_CONFIG_DIRS": str(home / "config")}

    def choose(command, content=None):
        if content is not None:
            (home / command).write_bytes(content)
        launch = XdgLauncher(env, DesktopOptions(), CancelScope(), list, None).resolve(command)
        assert not launch.runs_commands
        return launch.name

    return choose


@pytest.mark.parametrize(
    ("command", "content", "name"),
    [
        ("calculator", None, "sums"),
        ("localc a.csv", None, "libreoffice-calc"),
        ("a.txt", b"x", "texts"),
        ("A.CSV", b"x", "libreoffice-calc"),
        ("a.fodt", b"<?xml", "libreoffice-writer"),
        ("a.json", b"{}", "texts"),
        ("a.bak", b"x", "texts"),
        ("NOTES", "x".encode("utf-16"), "texts"),
        ("a.html", b"x", "net"),
        ("a.pdf", b"%PDF", "reader"),
        ("a.png", b"\0", "paint"),
    ],
)
def test_the_choice_is_the_one_that_a_file_manager_would_make(chosen, command, content, name):
    assert chosen(command, content) == name


def test_an_unknown_binary_file_is_not_opened_in_a_text_editor(chosen):
    with pytest.raises(ActionError, match="No application opens application/octet-stream"):
        chosen("a.unheard-of", b"\0\1")


def test_the_users_own_associations_come_first(chosen, home):
    (home / ".config").mkdir()
    (home / ".config/mimeapps.list").write_text(
        "[Default Applications]\ntext/csv=texts.desktop\n[Added Associations]\napplication/pdf=net.desktop;\n"
        "[Removed Associations]\nimage/png=paint.desktop;\n"
    )
    assert [chosen(name, b"\0") for name in ("a.csv", "a.pdf", "a.png")] == ["texts", "net", "net"]


def test_the_tests_own_defaults_hold_whatever_is_installed(home):
    (home / "a.txt").touch(), (home / "a.html").touch()
    resolve = XdgLauncher(os.environ, DesktopOptions(), CancelScope(), list, None).resolve
    programs = [resolve(name).argv[0] for name in ("calculator", "text editor", "a.txt", "a.html", "browser", ".")]
    assert [program.rpartition("/")[2] for program in programs] == [
        *("galculator", "mousepad", "mousepad", "chromium", "chromium", "thunar")
    ]
