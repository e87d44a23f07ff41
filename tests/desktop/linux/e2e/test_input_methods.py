"""Text and shortcuts under real input methods and other layouts, judged by what the applications got."""

import contextlib
import subprocess
import threading

import pytest
from support.input_methods import Fcitx, FcitxRussian, IBus
from support.process import COMMAND, eventually
from support.rig import Rig
from support.specimens import Specimen
from Xlib import X

from mio_cua.core.errors import Stopped
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.xkb import Xkb

TEXT = "hello, World. 12 `a';v1 [x]^e~n\"o é你 Ж"
ROUTES = ("real", "background")
full = pytest.mark.full
METHODS = [Fcitx, FcitxRussian, pytest.param(IBus, marks=full)]
SHORTCUTS = (
    "<input id=name aria-label=Name><script>onkeydown = e => { if (e.ctrlKey && !/Control|Shift|End/.test(e.key)) {"
    "log((e.shiftKey ? '+' : '') + e.key.toLowerCase()); e.preventDefault() } }</script>"
)


@pytest.fixture(params=[True])
def rig(home, request):
    with contextlib.closing(Rig(home, tree=request.param)) as made:
        yield made


def keyboard_state(rig):
    return rig.run_tool("xkbcomp", "-w", "0", rig.env["DISPLAY"], "-"), Xkb(rig.x).locks()


def open_editor(rig, editor):
    (file := rig.folder / f"{editor}.txt").touch()
    rig.do(f'open "{editor} {file.name}"')
    return file


def holds(file, text):
    eventually(lambda: file.read_text().rstrip("\n") == text.rstrip("\n"), 5)
    assert file.read_text().rstrip("\n") == text.rstrip("\n")


def person_composes(rig, file, expected):
    rig.person_types("nihao ")
    rig.person_presses("Return")  # FeatherPad would end the line itself when it saves
    rig.do("press ctrl+s")
    holds(file, expected)


def type_and_save_by_both_routes(rig, file, start=""):
    for route in ROUTES:
        rig.configure(input=route)
        receipt = rig.call("type", text=f"{TEXT}\n{route}")
        assert (receipt.delivered, receipt.route) == (True, route), receipt.detail
        rig.do("press q; press shift+w; press space; press shift; press enter; press ctrl+s")
    holds(file, written := start + "".join(f"{TEXT}\n{route}qW \n" for route in ROUTES))
    return written


def type_and_press_in_a_page(rig):
    rig.open_page(SHORTCUTS)
    chords = {"ctrl+s": "s", "ctrl+shift+f": "+f", "ctrl+1": "1", "ctrl+/": "/", "ctrl+[": "[", "ctrl+space": " "}
    events = []
    for route in ROUTES:
        rig.configure(input=route)
        assert rig.call("type", target="Name", text=f"{route} {TEXT}", replace=False).effect == "confirmed"
        for chord, event in chords.items():
            assert rig.call("key", keys=chord).route == route
            events.append(event)
    rig.page_shows(name="".join(f"{route} {TEXT}" for route in ROUTES), events=events)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("editor", "rig"),
    [
        ("mousepad", False),
        pytest.param("featherpad", True, marks=full),
        pytest.param("mousepad", True, marks=full),
        pytest.param("featherpad", False, marks=full),
    ],
    indirect=["rig"],
)
def test_an_input_method_alters_nothing_and_works_afterwards(rig, editor, method):
    method = method(rig)
    file = open_editor(rig, editor)
    assert eventually(method.is_on)
    person_composes(rig, file, method.makes)
    before = keyboard_state(rig)
    written = type_and_save_by_both_routes(rig, file, method.makes + "\n")
    assert (method.is_on(), keyboard_state(rig)) == (True, before)
    person_composes(rig, file, written + method.makes)


@pytest.mark.parametrize("method", [Fcitx, pytest.param(FcitxRussian, marks=full), pytest.param(IBus, marks=full)])
def test_a_page_gets_its_text_and_even_the_input_methods_own_hotkeys(rig, method):
    method = method(rig)
    type_and_press_in_a_page(rig)
    assert method.is_on()


@pytest.mark.parametrize("method", METHODS)
@full
def test_a_terminal_gets_its_text_through_xim(rig, method):
    method = method(rig)
    window, log = rig.key_logger("log")
    rig.runtime.target_window.select(window)
    assert eventually(method.is_on)
    assert rig.call("type", text=TEXT * 3).delivered
    rig.person_types("nihao ")
    holds(log, TEXT * 3 + method.makes)


@pytest.mark.parametrize("method", [Fcitx, *(pytest.param(other, marks=full) for other in (FcitxRussian, IBus))])
def test_background_text_waits_for_the_word_that_the_person_composes(rig, method, monkeypatch):
    method = method(rig)
    ours = open_editor(rig, "featherpad")
    theirs = Specimen(rig, "gtk3")
    rig.configure(input="real")
    rig.do('click "Name"')
    rig.configure(input="background")
    rig.do('focus "featherpad.txt"; type "first "')
    keyboard, taps = rig.desktop.background.keyboard, []
    tap, person = keyboard._tap, threading.Thread(target=rig.person_types, args=("nihao " * 3,))

    def tap_beside_a_person(*arguments):
        taps.append(tap(*arguments))
        if len(taps) == 10:
            person.start()

    monkeypatch.setattr(keyboard, "_tap", tap_beside_a_person)
    monkeypatch.setattr(rig.desktop.tree, "insert_at_caret", lambda ref, text: False)  # all of it goes by keys
    receipt = rig.call("type", text="hello, " * 9)
    assert receipt.effect == "confirmed", receipt.outcome
    person.join()
    rig.do("press ctrl+s")
    holds(ours, "first " + "hello, " * 9)
    assert eventually(lambda: theirs.state()["text"].replace(" ", "") == method.makes.strip() * 3, 5), theirs.state()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("route", ["background", pytest.param("real", marks=full)])
def test_a_stop_in_the_middle_leaves_the_input_method_on(rig, method, route, monkeypatch):
    method = method(rig)
    app = Specimen(rig, "gtk3")
    rig.configure(input=route)
    rig.do('click "Name"')
    before, keyboard = keyboard_state(rig), rig.desktop.keyboard if route == "real" else rig.desktop.background.keyboard
    tap, taps = keyboard._tap, []

    def tap_then_stop(*arguments):
        taps.append(tap(*arguments))
        if len(taps) == 8:
            rig.session.scope.stop("a test")

    monkeypatch.setattr(keyboard, "_tap", tap_then_stop)
    with pytest.raises(Stopped):
        rig.call("type", text="ni é hao, ni hao")
    assert keyboard_state(rig) == before
    rig.person_types("nihao ")
    assert app.got("ni é hao" + method.makes), app.state()


@pytest.mark.parametrize("method", [FcitxRussian, pytest.param(IBus, marks=full)])
@full
def test_a_killed_run_leaves_the_input_method_on(rig, method, monkeypatch):
    method = method(rig)
    app = Specimen(rig, "gtk3")
    rig.as_users_desktop(monkeypatch)
    with subprocess.Popen([*COMMAND, "run", f'type "{"hao " * 2000}" into "Name"'], stderr=subprocess.DEVNULL) as run:
        assert eventually(lambda: app.state()["text"].startswith("hao hao"), 60)
        assert not method.is_on()
        run.kill()
    assert eventually(method.is_on)


LAYOUTS = [
    ("ru", 0, ""),
    ("gr,us", 0, "grp:ctrl_shift_toggle"),
    pytest.param("us,ru", 1, "grp:lctrl_toggle", marks=full),
    ("fr", 0, ""),
    pytest.param("us(intl)", 0, "ctrl:swapcaps", marks=full),
    pytest.param("de(neo)", 0, "", marks=full),
]


def lock(rig, layout, group, option):
    """Sets the layout, with Caps Lock on."""
    rig.run_tool("setxkbmap", layout, "-option", option)
    Xkb(rig.x).set_locks(X.LockMask, group)
    rig.x.display.sync()
    return keyboard_state(rig)


@pytest.mark.parametrize(("layout", "group", "option"), LAYOUTS)
@pytest.mark.parametrize(("editor", "rig"), [("mousepad", True), ("featherpad", False)], indirect=["rig"])
@full
def test_a_layout_alters_nothing_in_an_editor(rig, editor, layout, group, option):
    file = open_editor(rig, editor)
    before = lock(rig, layout, group, option)
    type_and_save_by_both_routes(rig, file)
    assert keyboard_state(rig) == before


@pytest.mark.parametrize(("layout", "group", "option"), LAYOUTS)
def test_a_layout_alters_nothing_in_a_page(rig, layout, group, option):
    before = lock(rig, layout, group, option)
    type_and_press_in_a_page(rig)
    assert keyboard_state(rig) == before


def test_a_desktop_that_enforces_its_layout_alters_nothing(rig):
    """GNOME puts its layout back whenever another program changes it."""
    window, log = rig.key_logger("log")
    rig.runtime.target_window.select(window)
    lock(rig, "us,ru", 1, "")
    xkb, done = Xkb(rig.x), threading.Event()

    def enforce():
        while not done.wait(0.002):
            xkb.set_locks(X.LockMask, 1)
            rig.x.display.sync()

    (desktop := threading.Thread(target=enforce)).start()
    try:
        assert rig.call("type", text=TEXT).delivered
    finally:
        done.set()
        desktop.join()
    holds(log, TEXT)


def test_a_layout_that_only_one_keyboard_has_alters_nothing(rig):
    """A layout from the server's configuration is set on the physical keyboards, and not on XTEST's."""
    window, log = rig.key_logger("log")
    rig.runtime.target_window.select(window)
    [xtest] = [d.deviceid for d in rig.x.display.xinput_query_device(0).devices if "XTEST keyboard" in d.name]
    rig.run_tool("setxkbmap", "-device", str(xtest), "de")
    assert rig.call("type", text="lazy -/;").delivered
    holds(log, "lazy -/;")


@full
def test_a_held_shortcut_works_under_a_russian_layout_and_an_input_method(rig):
    method = Fcitx(rig)
    file = open_editor(rig, "mousepad")
    lock(rig, "ru", 0, "")
    rig.do('type "held"')
    assert rig.call("hold", keys="shift", seconds=0.05).delivered  # tapped alone, it would switch pinyin off
    assert rig.call("hold", keys="ctrl+s", seconds=0.05).delivered
    holds(file, "held")
    assert method.is_on()


@full
def test_a_shortcut_in_the_background_takes_no_key_from_the_persons_layout(rig):
    theirs, log = rig.key_logger("theirs")
    file = open_editor(rig, "mousepad")
    rig.person_focuses(theirs)
    rig.configure(input="background")
    rig.do('type "saved"')
    lock(rig, "fr", 0, "")
    Xkb(rig.x).set_locks(0, 0)
    done, one = threading.Event(), 10  # the key that has 1 on the US layout
    presses = []

    def person():
        with contextlib.closing(Connection(rig.env)) as x:
            while not done.wait(0.03):
                presses.append([x.display.xtest_fake_input(kind, one) for kind in (X.KeyPress, X.KeyRelease)])
                x.display.sync()

    (thread := threading.Thread(target=person)).start()
    try:
        rig.do("press ctrl+1; press ctrl+1; press ctrl+s")
    finally:
        done.set()
        thread.join()
    holds(log, "&" * len(presses))
    holds(file, "saved")


@pytest.mark.parametrize("method", METHODS)
@full
def test_keys_reach_gtk_4_in_order(rig, method):
    method(rig)
    app = Specimen(rig, "gtk4")
    assert rig.call("type", target="Name", text=TEXT * 2).effect == "confirmed"
    assert app.got(TEXT * 2)
