"""Key input, judged by what the applications saved."""

import pytest
from support.process import eventually

from mio_cua.desktop.linux.x11.xkb import Xkb
from mio_cua.desktop.linux.x11.xtest_keyboard import XTestKeyboard

MIXED = "a<b> É 你好 😀 yz@{}|~^`ß"
CHINESE = "".join(chr(0x4E00 + 7 * n) for n in range(300))


def keyboard_state(rig):
    return rig.run_tool("xkbcomp", "-w", "0", rig.env["DISPLAY"], "-"), Xkb(rig.x).locks()


@pytest.mark.parametrize(
    ("editor", "layout", "caps_lock", "group", "mode"),
    [
        ("mousepad", "us", False, 0, "real"),
        ("mousepad", "de", True, 0, "real"),
        ("featherpad", "de", True, 0, "real"),
        ("mousepad", "us,ru", False, 1, "real"),
        ("mousepad", "de,ru", True, 1, "background"),
        ("featherpad", "de,ru", True, 1, "background"),
    ],
)
@pytest.mark.full
def test_text_arrives_exactly_and_the_keymap_and_clipboard_are_as_before(
    rig, home, editor, layout, caps_lock, group, mode
):
    rig.configure(input=mode)
    file = home / "out.txt"
    file.touch()
    rig.run_tool("setxkbmap", layout)
    rig.do(f'open "{editor} out.txt"')
    rig.person_presses("Caps_Lock" if caps_lock else "Shift_L")
    Xkb(rig.x).set_locks(Xkb(rig.x).locks()[0], group)
    rig.call("clipboard_set", text="mine 我的")
    before = keyboard_state(rig)
    assert before[1] == (2 * caps_lock, group)

    assert rig.call("type", text=f"{MIXED}\n{CHINESE}").effect == "confirmed"
    rig.do("press ctrl+s")

    assert eventually(file.read_text).rstrip("\n") == f"{MIXED}\n{CHINESE}"
    assert keyboard_state(rig) == before
    assert rig.call("clipboard_get").output == "mine 我的"


def test_text_arrives_in_a_terminal(rig):
    window, log = rig.key_logger("log")
    rig.runtime.target_window.select(window)
    assert rig.call("type", text=MIXED + CHINESE).delivered
    assert eventually(lambda: log.read_text().endswith(CHINESE[-1]))
    assert log.read_text() == MIXED + CHINESE


@pytest.mark.parametrize(("layout", "mode"), [("us", "real"), ("de", "real"), ("de", "background")])
@pytest.mark.full
def test_text_and_chords_in_a_browser(rig, layout, mode):
    rig.configure(input=mode)
    rig.run_tool("setxkbmap", layout)
    rig.open_page(
        "<input id=name aria-label=Name value=old><script>onkeydown = e => {"
        "if (window.armed && !['Control', 'Shift'].includes(e.key)) {"
        "log((e.ctrlKey ? '^' : '') + e.key); e.preventDefault() }"
        "if (e.key == 'F4') window.armed = true }</script>"
    )
    assert rig.call("type", target="Name", text=MIXED + CHINESE[:90]).effect == "confirmed"
    rig.do("press f4; press ctrl++; press Ctrl + S; press cmd+s; press return; press ctrl+z; press page down; press f9")
    rig.page_shows(name=MIXED + CHINESE[:90], events=["^+", "^s", "^s", "Enter", "^z", "PageDown", "F9"])
    rig.session.scope.check()  # our own F9 is no stop


def test_keys_that_press_buttons_are_not_lost_when_they_repeat(rig):
    assert rig.do('open "galculator"; type "1100+990+11\n"').diff == ["display: 0 → 2101"]


def test_enter_at_the_end_of_a_name_submits_the_dialog(rig, home):
    rig.do('open "mousepad"; type "x"; press ctrl+s; wait for "Cancel"')
    rig.call("type", target="Name", text=f"{home}/saved.txt\n")
    assert eventually((home / "saved.txt").exists)


def test_a_window_that_takes_the_focus_after_the_look_gets_no_key(rig):
    rig.configure(input="real")
    rig.do('open "mousepad"')
    shown = rig.look()
    thief, log = rig.key_logger("thief")
    rig.person_focuses(thief)
    receipt = rig.call("type", shown, text="private")
    assert (receipt.effect, receipt.detail) == ("confirmed", "the window was brought to the front first")
    assert log.read_text() == ""


def test_a_window_that_takes_the_focus_in_the_middle_gets_no_key(rig, monkeypatch):
    rig.configure(input="real")
    thief, log = rig.key_logger("thief")
    rig.do('open "mousepad"')
    tap, taps = XTestKeyboard._tap, []

    def tap_then_lose_focus(*arguments):
        taps.append(tap(*arguments))
        if len(taps) == 3:
            rig.person_focuses(thief)

    monkeypatch.setattr(XTestKeyboard, "_tap", tap_then_lose_focus)
    receipt = rig.call("type", text="private")
    assert (receipt.effect, receipt.detail) == (
        "failed",
        "Another window has the keyboard focus. Only 3 of 7 were sent.",
    )
    assert 'textarea: "" → "pri"' in receipt.diff
    assert log.read_text() == ""


def test_another_applications_open_menu_gets_no_key(rig):
    rig.configure(input="real")
    editor = rig.start("featherpad")
    rig.do('open "mousepad"; click "File"')
    rig.runtime.target_window.select(editor)
    assert rig.call("key", keys="q").effect == "refused"
    assert any("Mousepad" in window.title for window in rig.desktop.windows())


def test_a_field_with_suggestions_takes_text_and_what_it_had_offered_is_not_typed_twice(rig):
    rig.open_page(
        "<input id=city list=cities aria-label=City><datalist id=cities><option>Berlin</datalist>"
        "<input id=file aria-label=File "
        "oninput=\"if (event.data && value == 'a') value = 'a.txt', setSelectionRange(1, 5)\">"
    )
    rig.do('type "Bern" into "City"; type "a" into "File"; type ".txt"')
    rig.page_shows(city="Bern", file="a.txt")


def test_a_field_that_takes_only_a_part_is_a_failure_and_one_that_formats_is_not(rig):
    rig.open_page(
        "<label>Code <input id=code maxlength=3></label>"
        "<label>Upper <input id=upper oninput='this.value = this.value.toUpperCase()'></label>"
        "<label>Notes <textarea id=notes>one</textarea></label>"
    )
    short = rig.call("type", target="Code", text="abcdef")
    assert (short.effect, '"abc"' in short.detail) == ("failed", True)
    assert rig.call("type", target="Upper", text="abc").effect == "confirmed"
    assert rig.call("type", target="Notes", text=" two").effect == "confirmed"
    assert rig.call("type", target="Code", text="").effect == "confirmed"
    rig.page_shows(code="", upper="ABC", notes="one two")
