"""The macOS keyboard under an input method, against a stand-in for Text Input Source Services."""

import contextlib
from types import SimpleNamespace as Stub

import pytest

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, Stopped
from mio_cua.core.keys import parse_chord
from mio_cua.desktop.macos import input_source
from mio_cua.desktop.macos.keyboard import MacKeyboard

ABC, PINYIN = "com.apple.keylayout.ABC", "com.apple.inputmethod.SCIM.ITABC"


@pytest.fixture
def mac(monkeypatch):
    mac = Stub(current=PINYIN, enabled=[ABC, PINYIN], got=[], scope=CancelScope())

    def press(window, chord):
        mac.got.append((chord.key, mac.current))
        if chord.key == "!":
            mac.scope.stop("a test")

    carbon = Stub(
        id_key=None,
        TISCopyCurrentKeyboardInputSource=lambda: mac.current,
        TISCopyCurrentASCIICapableKeyboardLayoutInputSource=lambda: ABC,
        TISCreateInputSourceList=lambda *_: mac.enabled,
        TISGetInputSourceProperty=lambda source, key: source,
        TISSelectInputSource=lambda source: setattr(mac, "current", source),
        CFArrayGetCount=len,
        CFArrayGetValueAtIndex=list.__getitem__,
        CFStringGetCString=lambda text, buffer, *_: setattr(buffer, "value", text.encode()),
        CFRelease=lambda reference: None,
    )
    monkeypatch.setattr(input_source, "_carbon", lambda: carbon)
    monkeypatch.setattr("mio_cua.desktop.macos.pynput_input._module", lambda name: Stub(Controller=Stub))
    watchdog = Stub(if_we_die=lambda *_: contextlib.nullcontext())
    mac.keyboard = MacKeyboard(mac.scope, lambda *_: True, watchdog, lambda window: True)
    mac.keyboard._press = press
    return mac


def test_keys_meet_a_latin_layout_and_the_input_method_comes_back_also_after_a_stop(mac):
    mac.keyboard.press(None, parse_chord("cmd+s"))
    assert mac.current == PINYIN
    with pytest.raises(Stopped):
        mac.keyboard.type_text(None, "hi!x")
    assert (mac.got, mac.current) == ([(key, ABC) for key in "shi!"], PINYIN)


def test_nothing_is_typed_if_no_latin_layout_can_be_selected(mac):
    mac.enabled.remove(ABC)
    with pytest.raises(ActionError, match="can't be switched off"):
        mac.keyboard.type_text(None, "hi")
    assert (mac.got, mac.current) == ([], PINYIN)
