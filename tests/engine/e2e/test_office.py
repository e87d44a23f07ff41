"""Typing in LibreOffice, judged by the files that it saves."""

import xml.etree.ElementTree as ET

from support.cases import impatient, needs
from support.process import eventually

pytestmark = needs("libreoffice")
_SPACE = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_PREFIXES = {name: _SPACE.format(name) for name in ("office", "text", "table")} | {
    "draw": _SPACE.format("drawing"),
    "svg": _SPACE.format("svg-compatible"),
}


def open_document(rig, name, kind, body):
    spaces = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in _PREFIXES.items())
    tag, media = {"drawing": ("drawing", "graphics")}.get(kind, (kind, kind))
    (file := rig.folder / name).write_text(
        f'<?xml version="1.0"?><office:document {spaces} office:version="1.2" '
        f'office:mimetype="application/vnd.oasis.opendocument.{media}">'
        f"<office:body><office:{tag}>{body}</office:{tag}></office:body></office:document>"
    )
    rig.answer = True
    rig.do(f'open "{name}"')
    if eventually(lambda: len(rig.look().surfaces) > 1, 15):  # the tip of the day
        rig.do("press esc")
    return file


def saved_paragraphs(rig, file):
    before = file.read_bytes()
    rig.do("press ctrl+s")
    assert eventually(lambda: (now := file.read_bytes()) != before and now.rstrip().endswith(b"document>"), 30)
    body = ET.parse(file).find("office:body", _PREFIXES)
    return [text for paragraph in body.iterfind(".//text:p", _PREFIXES) if (text := "".join(paragraph.itertext()))]


def confirmed(receipt):
    assert receipt.effect == "confirmed", receipt


def test_only_the_named_paragraph_changes_and_nothing_is_autocorrected(rig):
    body = "".join(f"<text:p>{text}</text:p>" for text in ("First one.", "Second one.", "Third one."))
    file = open_document(rig, "a.fodt", "text", body)
    confirmed(rig.call("type", target="Second*", text="teh cat -- (c) 1/2 teh", replace=True))
    confirmed(rig.call("type", target="First*", text=" More."))
    rig.call("select_element", target="Third*")
    rig.do("press ctrl+c")
    assert rig.call("clipboard_get").output == "Third one."
    confirmed(rig.call("type", target="Third*", text="\nhello teh\nadn 'so'"))
    assert saved_paragraphs(rig, file) == [
        "First one. More.",
        "teh cat -- (c) 1/2 teh",
        "Third one.",
        "hello teh",
        "adn 'so'",
    ]


def test_a_cell_takes_the_typed_text_and_the_name_box_is_no_cell(rig, monkeypatch):
    impatient(monkeypatch)
    row = "<table:table-row><table:table-cell><text:p>Ann Leeds</text:p></table:table-cell></table:table-row>"
    file = open_document(rig, "a.fods", "spreadsheet", f"<table:table>{row}</table:table>")
    rig.do("press down")
    confirmed(rig.call("type", text="Ann Lee\n"))
    rig.do('type "teh adn"; press enter')
    confirmed(rig.call("type", text="=2*3\t12.50\n"))
    receipt = rig.call("type", text="007\n")
    assert (receipt.effect, 'holds "7"' in receipt.detail) == ("failed", True), receipt
    rig.do("press ctrl+home; press ctrl+shift+end")
    rig.call("scroll", amount=30)
    for call in ({"tool": "read_text"}, {"tool": "type", "text": "x"}):
        assert not rig.call(**call, target="A1").output
    assert saved_paragraphs(rig, file) == ["Ann Leeds", "Ann Lee", "teh adn", "6", "12.5", "7"]


def test_each_shape_gets_its_label(rig):
    labels = ["Flashing Red", "Steady Green"]
    place = 'svg:x="3cm" svg:y="{}cm" svg:width="12cm" svg:height="4cm"'
    shapes = "".join(f'<draw:rect draw:name="Box {n}" {place.format(4 + 8 * n)}/>' for n in range(len(labels)))
    file = open_document(rig, "a.fodg", "drawing", f"<draw:page>{shapes}</draw:page>")
    for number, label in enumerate(labels):
        rig.do(f'click "Box {number}*"')
        confirmed(rig.call("type", text=label))
        rig.do("press esc; press esc")
    assert saved_paragraphs(rig, file) == labels
