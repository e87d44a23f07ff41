import pytest

from mio_cua.desktop.common.launch_profiles import with_profile
from mio_cua.desktop.linux.xdg.registry import App


@pytest.mark.parametrize("program", ["msedge.exe", "microsoft-edge-stable", "com.microsoft.Edge", "google-chrome"])
def test_a_browser_is_told_to_expose_its_tree(program):
    assert "--force-renderer-accessibility" in with_profile([program], None, offline=False)


@pytest.mark.parametrize("program", ["ledger-live", "hedgewars", "knowledge.exe"])
def test_a_program_with_edge_inside_its_name_gets_no_options(program, home):
    assert with_profile([program, "file"], home, offline=True) == (program, "file")


@pytest.mark.parametrize(
    "start",
    [
        "env BAMF_DESKTOP_FILE_HINT=/var/lib/snapd/chromium.desktop /snap/bin/firefox",
        "/usr/bin/env -u GTK_THEME A=b firefox",
        "snap run firefox",
    ],
)
def test_the_options_follow_a_program_that_is_started_through_another(start, home):
    argv = with_profile([*start.split(), "page.html"], home, offline=False)
    assert argv == (*start.split(), "--profile", str(home / "firefox"), "page.html")


def test_a_flatpak_is_also_let_into_its_profile(home):
    words = "--branch=stable --command=firefox --file-forwarding org.mozilla.firefox".split()
    argv = with_profile(["/usr/bin/flatpak", "run", *words, "@@u", "@@"], home, offline=False)
    folder = str(home / "org.mozilla.firefox")
    assert argv == ("/usr/bin/flatpak", "run", f"--filesystem={folder}", *words, "--profile", folder, "@@u", "@@")


@pytest.mark.parametrize("command", ["env", "env A=firefox mousepad chrome.txt", "flatpak update org.mozilla.firefox"])
def test_a_browser_that_is_only_mentioned_gets_no_options(command, home):
    assert with_profile(command.split(), home, offline=True) == tuple(command.split())


def test_an_entry_is_known_by_its_program_and_not_by_what_starts_it():
    assert App("a.desktop", {}, ("env", "A=b", "/snap/bin/firefox", "%u")).program == "firefox"
