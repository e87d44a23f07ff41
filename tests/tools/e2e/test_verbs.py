"""`menu`, `fill` and key sequences on real applications."""

import shutil

import pytest
from support.process import eventually

from mio_cua.engine.menu_search import menu_paths


def _is_closed(rig):
    return all(surface.kind != "popup" for surface in rig.look().surfaces)


def test_menus_and_keys_in_gtk(rig, home):
    rig.do('open "mousepad"; type "abc"; press left; press backspace 2 times; press end home')
    assert [node.value for node in rig.look().nodes if node.role == "textarea"] == ["c"]
    assert menu_paths(rig.runtime, "save as") == ['"File > Save As..." ctrl+shift+s']
    assert "Document > Word Wrap" in rig.do('menu "word wrap"').detail
    assert eventually(lambda: "word-wrap=true" in (home / ".config/glib-2.0/settings/keyfile").read_text())
    wrong = rig.call("menu", path="File > Preferences")
    assert wrong.effect == "refused" and "Edit > Preferences" in wrong.detail and '"Save All"' in wrong.detail
    assert _is_closed(rig)
    assert rig.call("menu", path="Edit > Delete Selection").effect == "refused" and len(rig.questions) == 1
    assert _is_closed(rig)


@pytest.mark.full
def test_a_tall_menu_and_a_context_menu(rig):
    rig.do('open "mousepad"; type "abc"; menu "View > Statusbar"; menu "Document > Filetype > Source > Vala"')
    assert "Filetype: Vala" in [node.text for node in rig.look().nodes]
    rig.do('right-click "textarea"; menu "Select All"; type "x"')
    assert [node.value for node in rig.look().nodes if node.role == "textarea"] == ["x"]


def test_menus_in_qt_and_from_pixels(rig):
    rig.do('open "featherpad"')
    assert "checked now" in rig.do('menu "Options > Line Numbers"').detail
    rig.configure(tree=False)
    rig.do('menu "Options > Preferences"')
    assert eventually(lambda: rig.look().surfaces[-1].kind == "dialog")


def test_fill_sets_each_kind_and_reports_a_linked_field(rig):
    rig.open_page(
        "<label>Name <input id=who></label> <label>Unit <select id=unit><option>cm<option>px</select></label>"
        "<p><label>Volume <input type=range id=volume></label> <label><input type=checkbox id=keep> Keep</label>"
        "<p>Ship <label><input type=radio name=by> Post</label> <label><input type=radio name=by id=air> Air</label>"
        "<p><label>Width <input id=w></label> <label>Height <input id=h onchange='w.value = 2 * h.value'></label>"
    )
    done = rig.do('fill "Name" = "Ann", "Unit" = "px", "Volume" = 30, "Keep" = on, "Ship" = "Air"')
    assert done.effect == "confirmed"
    rig.page_shows(who="Ann", unit="px", volume="30", keep=True, air=True)
    linked = rig.call("fill", values={"Width": 5, "Height": 4})
    assert linked.effect == "failed" and '"Width" to "8"' in linked.detail


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("libreoffice"), reason="LibreOffice is not installed")
def test_rows_of_cells_and_a_dialog_in_calc(rig):
    rig.do('open "libreoffice calc"; click "OK"')
    typed = rig.call("type", target="Name Box", text="B2\nApples\t12\nApp\t3\nteh (c)\t=C2+C3\n")
    assert typed.effect == "confirmed" and 'C4 = "15"' in typed.detail
    assert [node.value for node in rig.look().nodes if node.role == "cell"] == [
        "Apples",
        "12",
        "App",
        "3",
        "teh (c)",
        "15",
    ]
    rig.do('menu "Format > Page Style"; click "Page"')
    assert rig.do('fill "Orientation" = "Landscape", "Left" = "1 cm", "Margins > Top" = 1').effect == "confirmed"
