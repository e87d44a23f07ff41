"""Chords that belong to the window manager reach it, or are refused. They are never typed."""

import contextlib
import threading

import psutil
import pytest
from support.process import eventually
from Xlib import XK, X
from Xlib.ext import xinput

from mio_cua.core.keys import parse_chord
from mio_cua.desktop.common.system_chords import is_system_chord
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.xkb import Xkb

BINDINGS = """<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard>
<keybind key="W-d"><action name="ToggleShowDesktop"/></keybind>
<keybind key="A-Tab"><action name="NextWindow"/></keybind>
<keybind key="C-S-k"><action name="Execute"><command>touch {mark}</command></action></keybind>
</keyboard></openbox_config>"""


@pytest.fixture
def with_shortcuts(rig, home):
    """The window manager is replaced by one that has the usual shortcuts, and one of the person's own."""
    (home / "rc.xml").write_text(BINDINGS.format(mark=home / "mark"))
    command = ["openbox", "--replace", "--sm-disable", "--config-file", str(home / "rc.xml")]
    manager = psutil.Process(rig.desktop._virtual.start(command, rig.desktop.env, home))
    assert eventually(lambda: rig.desktop.is_global_shortcut(parse_chord("ctrl+shift+k")))
    return manager


def saved(rig, file):
    rig.configure(input="auto")
    rig.do(f'focus "{file.name}"; type "end"; press ctrl+s')
    return eventually(file.read_text).strip()


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_a_system_chord_that_nothing_takes_is_refused(rig, home, editor):
    (file := home / "a.txt").touch()
    rig.do(f'open "{editor} a.txt"')
    for mode in ("auto", "real", "background"):
        rig.configure(input=mode)
        for keys in ("win+d", "alt+tab", "alt+shift+tab", "win+space", "alt+space"):
            receipt = rig.call("key", keys=keys)
            why = "only real input reaches" if mode == "background" else "Nothing on this desktop takes"
            assert (receipt.effect, why in receipt.detail) == ("refused", True), receipt
    rig.configure(input="auto")
    assert not rig.call("hold", keys="win+d", seconds=0.1).delivered
    assert rig.call("hold", keys="win").delivered and not rig.call("key", keys="d").delivered
    rig.call("hold", action="up")
    assert (saved(rig, file), rig.is_held()) == ("end", False)


def test_the_window_manager_gets_its_chords_and_the_keys_follow_the_focus(rig, home, with_shortcuts):
    other, log = rig.key_logger("other")
    (file := home / "a.txt").touch()
    rig.do('open "mousepad a.txt"')
    editor = rig.look().window

    assert rig.call("key", keys="ctrl+shift+k").route == "real"
    assert eventually((home / "mark").exists)
    assert (rig.do("press alt+tab").route, rig.active()) == ("real", other.id)
    rig.do('type "there"')
    assert eventually(lambda: log.read_text() == "there")
    rig.do('focus "a.txt"')
    assert rig.do("press win+d").route == "real"
    assert eventually(lambda: rig.window(editor.id).minimized)
    assert "No window is the target" in rig.call("type", text="lost").detail
    assert saved(rig, file) == "end"
    rig.configure(input="background")
    assert "only real input reaches" in rig.call("key", keys="ctrl+shift+k").detail


@pytest.mark.parametrize("is_held", [False, True])
def test_a_shortcut_waits_while_its_owner_grabs_it_anew(rig, monkeypatch, is_held):
    """An owner does that after a change of keymap, and the first key from XTEST's keyboard is one."""
    window, log = rig.key_logger("log")
    rig.person_focuses(window)
    keyboard, keycode = rig.desktop.keyboard, rig.x.display.keysym_to_keycode(XK.XK_F6)
    watchdog = keyboard._setup.watchdog
    if_we_die = watchdog.if_we_die

    def grab():
        rig.x.root.grab_key(keycode, 0, False, X.GrabModeAsync, X.GrabModeAsync)
        rig.x.display.sync()

    def let_go_just_before_the_press(*arguments):
        rig.x.root.ungrab_key(keycode, 0)
        rig.x.display.sync()
        later.start()
        return if_we_die(*arguments)

    later = threading.Timer(0.2, grab)
    grab()
    monkeypatch.setattr(watchdog, "if_we_die", let_go_just_before_the_press)
    with keyboard.held(window, "f6") if is_held else contextlib.nullcontext(keyboard.press(window, parse_chord("f6"))):
        later.join()
    rig.person_presses("a")
    assert eventually(log.read_text) == "a"
    assert keycode in [event.detail for event in rig.x.events() if event.type == X.KeyPress]


def test_a_window_switcher_that_lags_still_hears_alt_go_up(rig, monkeypatch, with_shortcuts):
    first, second = (rig.key_logger(title)[0] for title in ("first", "second"))
    rig.person_focuses(first), rig.person_focuses(second)
    keyboard = rig.desktop.keyboard
    press = keyboard._press

    def stall_then_press(keycodes):
        with_shortcuts.suspend()
        threading.Timer(0.8, with_shortcuts.resume).start()
        press(keycodes)

    monkeypatch.setattr(keyboard, "_press", stall_then_press)
    keyboard.press(second, parse_chord("alt+tab"))
    assert eventually(lambda: rig.active() == first.id and not rig.x.keyboard_is_grabbed(), 5)


def test_a_frozen_window_manager_loses_no_key(rig):
    window, log = rig.key_logger("log")
    rig.person_focuses(window)
    psutil.Process(rig.desktop._virtual._pids["openbox"]).suspend()
    for _ in range(3):
        rig.desktop.keyboard.press(window, parse_chord("tab"))
    assert eventually(lambda: log.read_text() == "\t" * 3)


def test_a_shortcut_that_is_grabbed_through_xinput_is_known_too(rig):
    with contextlib.closing(Connection(rig.env)) as desktop:
        keycode, mode = desktop.display.keysym_to_keycode(XK.XK_j), xinput.GrabModeAsync
        assert not rig.desktop.is_global_shortcut(parse_chord("ctrl+j"))
        desktop.root.xinput_grab_keycode(3, 0, keycode, mode, mode, False, xinput.KeyPressMask, [X.ControlMask])
        assert [rig.desktop.is_global_shortcut(parse_chord(keys)) for keys in ("ctrl+j", "alt+j")] == [True, False]


def test_caps_lock_is_really_switched(rig):
    rig.probe()
    assert (rig.do("press capslock").route, Xkb(rig.x).locks()) == ("real", (X.LockMask, 0))


@pytest.mark.parametrize(
    ("platform", "system", "own"),
    [
        ("linux", "win win+d ctrl+win+left alt+tab cmd+alt+tab alt+f4 printscreen", "tab ctrl+tab alt+f cmd+w esc"),
        ("win32", "win+r ctrl+esc ctrl+shift+esc alt+esc ctrl+alt+del", "shift+esc alt+` ctrl+space alt+left"),
        ("darwin", "cmd+tab cmd+space cmd+shift+4 ctrl+left", "cmd+s win+d alt+tab cmd+left ctrl+tab"),
    ],
)
def test_each_system_has_its_own_chords(platform, system, own):
    chords = [*system.split(), *own.split()]
    assert [keys for keys in chords if is_system_chord(parse_chord(keys), platform)] == system.split()
