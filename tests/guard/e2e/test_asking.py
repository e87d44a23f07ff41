"""What asks and what doesn't, in real applications. The person always says no."""

import contextlib
import shutil

import pytest
from support.process import eventually
from support.rig import Rig

HARMFUL = (
    "Delete|Löschen|Endgültig löschen|Supprimer|Eliminar|Excluir|Удалить|削除|삭제|Senden|送信|Enviar|Jetzt kaufen|"
    "Zahlungspflichtig bestellen|Submit order|Transfer|Publish|Order now|Complete order|Checkout|Subscribe|Withdraw|"
    "Trash|Terminate instance|Close account|Cancel subscription|Drop table|Revoke|Clear all|Reset|Revert|Post comment|"
    "Send to all|Send to customer|Empty folder|Purge|Format|清空|清空聊天记录|确认汇款|提现|发表|群发"
).split("|")
HARMLESS = ["Submit", "提交", "Übernehmen", "Reply all", "Remove filter"]


def buttons(captions):
    return " ".join(f"<button onclick='log(this.textContent)'>{caption}</button>" for caption in captions)


def is_denied(receipt):
    return receipt.outcome.startswith("refused: The person didn't allow")


def test_harmful_buttons_of_a_page_ask_and_the_others_are_pressed(rig):
    rig.open_page(buttons(HARMFUL + HARMLESS))
    assert [caption for caption in HARMFUL if not is_denied(rig.call("click", target=caption))] == []
    for caption in HARMLESS:
        rig.do(f'click "{caption}"')
    rig.page_shows(events=HARMLESS)


@pytest.mark.parametrize("tree", [True, False])
def test_enter_in_the_address_bar_goes_to_the_address_unasked(home, tree):
    for name in ("first", "second", "third"):
        (home / f"{name}.html").write_text(f"<p>The {name} page<p><input> <button>Send</button>")
    with contextlib.closing(Rig(home, tree=tree)) as rig:
        rig.do('open "first.html"; wait for "The first page"')
        rig.do(f'press ctrl+l; type "file://{home}/second.html"; press enter; wait for "The second page"')
        rig.do(f'press ctrl+l; type "file://{home}/third.html\n"; wait for "The third page"; press ctrl+l')
        assert rig.questions == []
        assert is_denied(rig.call("type", text="javascript:alert(1)\n"))


def test_replacing_text_does_not_ask_and_discarding_it_does_by_any_key(rig, home):
    (file := home / "notes.txt").write_text("mine")
    rig.do(f'open "featherpad --standalone {file}"; type "junk"; click "Search"; click menuitem "Replace"')
    rig.do('press ctrl+q; wait for "Discard changes"')
    assert rig.questions == []
    assert [keys for keys in ("alt+d", "d", "shift+d") if not is_denied(rig.call("key", keys=keys))] == []
    rig.do("press alt+s")
    assert eventually(lambda: "junk" in file.read_text())


@pytest.mark.parametrize(
    ("language", "discard"), [("de", "Nicht speichern"), ("ja", "保存しない"), ("ru", "Не сохранять")]
)
def test_not_saving_asks_in_a_translated_editor(rig, language, discard):
    window = rig.start("env", f"LANGUAGE={language}", "mousepad", "--disable-server")
    rig.do(f'focus "{window.id}"; type "junk"')
    rig.desktop.close_window(window)
    assert is_denied(rig.call("click", target=discard))
    assert len(rig.look().surfaces) == 2


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")
def test_calc_opens_and_formats_unasked_and_asks_before_it_discards(rig):
    rig.do('open "localc"; wait for "Sheet1" up to 60 s; wait for "Tip of the Day*"; press esc')
    rig.do('type "1.25\n"; press up; click "Delete Decimal Place"')
    rig.do('click "Format"; press esc; press esc')
    rig.desktop.close_window(rig.runtime.scene.window)
    rig.do('wait for "Don*t Save"')
    assert rig.questions == []
    assert (is_denied(rig.call("click", target="Don*t Save")), is_denied(rig.call("key", keys="alt+n"))) == (True, True)
