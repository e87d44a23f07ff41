"""Typed values are exact or the step fails, judged by what the page or the application holds."""

import json

import pytest
from support.cases import BROWSERS, Browser, native_form
from support.process import eventually

LONG_TEXT = " any word" * 17


def typed(rig, text, into):
    return rig.call("type", target=into, text=text)


def fails_with(receipt, value):
    assert (receipt.effect, f'holds "{value}"' in receipt.detail) == ("failed", True), receipt


@pytest.mark.parametrize("program", BROWSERS)
def test_a_changed_value_fails_and_a_format_or_a_completion_does_not(seeing, program):
    (browser := Browser(seeing, program)).open("form.html", "Save")
    if program == "chromium":
        fails_with(typed(seeing, "12,50", "Amount"), "1250")
    fails_with(typed(seeing, "-5", "Whole"), "5")
    fails_with(typed(seeing, "25", "Price"), "0.25")
    fails_with(typed(seeing, "250", "Qty"), "99")
    fails_with(typed(seeing, "1234567\t", "Code"), "12345")
    for text, into in (("York", "City"), ("12.50", "Amount"), ("42", "Qty")):
        assert (receipt := typed(seeing, text, into)).effect == "confirmed", receipt
    seeing.do("press enter")
    stored = json.loads(eventually(lambda: browser.report))
    assert (stored["city"], float(stored["amount"]), stored["qty"]) == ("York", 12.5, "42")

    browser.open("date.html", "Phone")
    assert typed(seeing, "5551234567", "Phone").effect == "confirmed"
    assert "p=(555) 123-4567" in browser.report


@pytest.mark.parametrize("program", BROWSERS)
def test_rich_text_is_typed_once_and_confirmed(rig, program):
    (browser := Browser(rig, program)).open("rich-text.html", "Message")
    assert (receipt := typed(rig, " Added.\nNew one", "Message")).effect == "confirmed", receipt
    browser.reports("First bold line.|one|two|Last line. Added.|New one")


@pytest.mark.parametrize("program", BROWSERS)
@pytest.mark.parametrize(("page", "sign"), [("modal.html", "Save"), ("confirm.html", "Slow")])
def test_no_key_answers_a_pages_dialog(seeing, program, page, sign):
    (browser := Browser(seeing, program)).open(page, sign)
    if not seeing.runtime.settings.tree:  # the pixels show no frame
        label = seeing.node("Notes").box
        seeing.call("click", x=label.right + 100, y=label.top - 40)
    receipt = seeing.call("type", text="x" + LONG_TEXT, **{"target": "Notes"} if seeing.runtime.settings.tree else {})
    assert (receipt.effect, "typing ended" in receipt.detail) == ("failed", True), receipt
    assert browser.report is None


def test_a_box_that_is_ticked_late_is_no_failure(rig):
    (browser := Browser(rig)).open("confirm.html", "Slow")
    assert rig.do('check "Slow"').effect == "confirmed"
    browser.reports("now true")


def test_a_value_that_changes_as_its_field_is_left_and_text_that_goes_on_to_a_tag(rig):
    rig.open_page(
        '<label>Short <input id=short onchange="value = value.slice(0, 4)"></label><label>Next <input id=next></label>'
        "<label>Tags <input id=tags oninput=\"if (value.endsWith(',')) out.append(value), value = ''\"></label>"
        "<label>To <input id=to onchange=\"out.append(document.createElement('br'), value), value = ''\"></label>"
        "<label>PIN <input type=password id=pin maxlength=4></label>"
        "<button onclick=\"short.value = ''\">Clear</button><button>Go</button><p id=out></p>"
    )
    rig.do('type "Annabel" into "Short"')
    fails_with(rig.call("key", keys="tab"), "Anna")
    rig.do('type "Josephine" into "Short"')
    fails_with(rig.call("click", target="Go"), "Jose")
    rig.do('type "Robert" into "Short"')
    fails_with(typed(rig, "x", "Next"), "Robe")
    rig.do('type "Bob" into "Short"; click "Clear"')
    tagged = typed(rig, "red,", "Tags")
    assert (tagged.effect, tagged.doubts[0].startswith("unverified")) == ("changed", True)
    assert typed(rig, "ann@example.com\t", "To").effect == "confirmed"
    assert typed(rig, "123456", "PIN").effect == "failed"
    rig.page_shows(short="", next="", tags="")
    assert [node.text for node in rig.look().nodes].count("red,") == 1


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_limits_clamps_completions_and_a_late_dialog_in_a_native_window(seeing, toolkit):
    form = native_form(seeing, toolkit)
    fails_with(typed(seeing, "1234567", "Code"), "12345")
    fails_with(typed(seeing, "250", "Qty"), "99")
    assert seeing.runtime.guard.focus_tracker.focus(seeing.look()).name == "Qty"
    for text, into in (("42", "Qty"), ("York", "City"), ("AB123", "Code")):
        assert (receipt := typed(seeing, text, into)).effect == "confirmed", receipt
    form.shows(Code="AB123", Qty="42", City="York")
    assert typed(seeing, "x" * 4 + LONG_TEXT, "Notes").effect == "failed"
    assert any(surface.kind == "dialog" for surface in seeing.look().surfaces)
    form.shows(pressed=[])
