"""Typing in LibreOffice, judged by the files that it saves."""

import random
import xml.etree.ElementTree as ET

from support.cases import impatient, needs
from support.plans import agrees_with_a_whole_read, run_plan, unread
from support.process import cli, eventually

pytestmark = needs("libreoffice")
_SPACE = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_PREFIXES = {name: _SPACE.format(name) for name in ("office", "text", "table", "style")} | {
    "draw": _SPACE.format("drawing"),
    "svg": _SPACE.format("svg-compatible"),
}


def open_document(rig, name, kind, body, styles=""):
    spaces = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in _PREFIXES.items())
    tag, media = {"drawing": ("drawing", "graphics")}.get(kind, (kind, kind))
    (file := rig.folder / name).write_text(
        f'<?xml version="1.0"?><office:document {spaces} office:version="1.2" '
        f'office:mimetype="application/vnd.oasis.opendocument.{media}">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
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


def sheet_of(rows, settings=""):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    body = "".join(
        f"<table:table-row {attributes}>{''.join(map(cell, row))}</table:table-row>" for attributes, row in rows
    )
    return f"<table:table {settings}>{body}</table:table>"


def cells_in(scene):
    return {node.text: node.value for node in scene.nodes if node.role == "cell"}


def test_a_plan_fills_cells_with_no_look_between_its_keys_and_its_record_gives_a_routine(rig, monkeypatch, home):
    file = open_document(rig, "a.fods", "spreadsheet", sheet_of([("", ["Apple pie", "old"])]))
    steps = 'press ctrl+home; press down; type "Apple"; press tab; type "teh 7"; press enter; type "=6*7"; press enter'
    receipts, result = run_plan(rig, monkeypatch, steps)
    assert (unread(receipts), 'A3 = "42"' in receipts[-1].detail) == ([True] * 7 + [False], True)
    assert saved_paragraphs(rig, file) == ["Apple pie", "old", "Apple", "teh 7", "42"]
    rig.do("press ctrl+home; press down; press ctrl+shift+end; press delete")
    for command in ("gen-scenario", "--run", result.task_id, "-o", "s.yaml"), ("replay", "last", "--html", "r.html"):
        assert cli(*command).returncode == 0
    assert cli("run", steps, "--simulate-scenario", "s.yaml").returncode == 0


def test_a_protected_cell_ends_a_plan_before_its_enter(rig, monkeypatch):
    open_document(rig, "a.fods", "spreadsheet", sheet_of([("", ["a", "b"])], 'table:protected="true"'))
    receipts, _ = run_plan(rig, monkeypatch, 'press right; type "new"; press enter; press down')
    assert [receipt.effect for receipt in receipts[1:]] == ["failed", "refused", "refused"]
    assert len(rig.look().surfaces) == 2


def test_cells_are_read_past_filtered_rows_far_down_and_while_a_formula_is_typed(rig):
    rows = [
        ("", ["first"]),
        ('table:visibility="filter" table:number-rows-repeated="3000"', ["hidden"]),
        ("", ["last"]),
    ]
    open_document(rig, "a.fods", "spreadsheet", sheet_of(rows))
    assert cells_in(rig.look()) == {"A1": "first", "A3002": "last"}
    rig.do('press right; type "=A1&"')
    assert cells_in(rig.runtime.scene) == {"A1": "first", "A3002": "last"}
    rig.do('press esc; type "A200000\n" into "Name Box"; type "far\n"')
    assert cells_in(rig.runtime.scene) == {"A200000": "far"}


def test_a_patched_sheet_is_the_same_as_one_that_is_read_whole(rig):
    draw = random.Random(1)
    rows = [("", [f"r{n}" * draw.choice([0, 1, 1, 9]) for _ in range(4)]) for n in range(90)]
    open_document(rig, "a.fods", "spreadsheet", sheet_of(rows))
    keys = "down right pagedown pageup delete ctrl+z shift+down ctrl+home".split()
    moves = [*(f"press {key}" for key in keys), 'type "a text that overflows its cell\n"', 'type "=A1\t"']
    for move in draw.choices(moves, k=20):
        rig.do(move)
        assert eventually(lambda: agrees_with_a_whole_read(rig), 3), move


def test_reading_a_document_leaves_its_sidebar_alone(rig):
    open_document(rig, "a.fodt", "text", "".join(f"<text:p>Paragraph {n} of the letter.</text:p>" for n in range(50)))

    def ticked():
        return [node.text for node in rig.look().nodes if "checked" in node.states]

    before = ticked()
    assert ("Paragraph 49 of the letter." in rig.call("read_all").output, ticked()) == (True, before)


def test_bullets_get_their_own_text_after_an_autocorrection_or_an_insertion(rig):
    item = "<text:list-item><text:p>First</text:p></text:list-item>"
    bullet = '<text:list-level-style-bullet text:level="1" text:bullet-char="•"/>'
    style = f'<text:list-style style:name="L">{bullet}</text:list-style>'
    box = f'<draw:text-box><text:list text:style-name="L">{item}</text:list></draw:text-box>'
    frame = f'<draw:frame svg:x="1cm" svg:y="3cm" svg:width="19cm" svg:height="9cm">{box}</draw:frame>'
    file = open_document(rig, "a.fodg", "drawing", f"<draw:page>{frame}</draw:page>", style)
    lines = ["pandas DataFrames", "teh line that is long enough to go in through the tree", "last"]
    rig.do('click "First"; press f2; press ctrl+end')
    confirmed(rig.call("type", text="".join(f"\n{line}" for line in lines)))
    assert saved_paragraphs(rig, file) == ["First", *lines]
