"""Keys under an input method and other layouts, against stand-ins: Wine has neither."""

import contextlib
from types import SimpleNamespace as Stub

import pytest

from mio_cua.core.keys import parse_chord
from mio_cua.desktop.windows import keys, send_input


def test_the_input_method_is_closed_meanwhile_and_gets_its_mode_back(monkeypatch):
    ime = Stub(is_open=1, mode=0x401)

    def send(hwnd, message, command, value=0):
        if command == 6:
            ime.is_open, ime.mode = value, 0
        elif command == 2:
            ime.mode = value
        return {1: ime.mode, 5: ime.is_open}.get(command, 0)

    monkeypatch.setattr(send_input, "imm32", Stub(ImmGetDefaultIMEWnd=lambda hwnd: 7))
    monkeypatch.setattr(send_input, "handles", Stub(send=send, hwnd_of=int, focus_within=int, await_queue=int))
    watchdog = Stub(if_we_die=lambda *_: contextlib.nullcontext())
    with pytest.raises(KeyError, match=r"^0$"), send_input.input_method_closed(1, watchdog):
        raise KeyError(ime.is_open)
    assert (ime.is_open, ime.mode) == (1, 0x401)


@pytest.mark.parametrize("found", [-1, 0x638], ids=["Russian lacks it", "German needs AltGr"])
def test_a_shortcut_with_a_sign_keeps_its_us_place(monkeypatch, found):
    monkeypatch.setattr(keys, "user32", Stub(VkKeyScanExW=lambda char, layout: found))
    assert keys.key_codes(parse_chord("ctrl+["), None) == [keys.VK_CONTROL, 0xDB]
