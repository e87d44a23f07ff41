"""The right target or none, judged by what the page or the application received."""

import json

import pytest
from support.cases import BROWSERS, Browser, impatient, native_form, needs
from support.process import eventually


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    impatient(monkeypatch)


def refusal(receipt):
    assert not receipt.delivered, receipt
    return receipt.detail


@pytest.mark.parametrize("program", BROWSERS)
def test_a_part_of_a_name_is_refused_and_a_wildcard_is_not(seeing, program):
    (browser := Browser(seeing, program)).open("opposites.html", "Deactivate")
    assert '"*Activate" would match "Deactivate"' in refusal(seeing.call("click", target="Activate"))
    refusal(seeing.call("expect", text="paid"))
    seeing.runtime.variables["verb"] = "*approve"
    refusal(seeing.call("click", target="${verb}"))
    assert browser.report is None
    seeing.do('expect "unpaid"; click "*approve"')
    browser.reports("Disapprove")

    browser.open("rows.html", "Joann Leeds")
    for near in ("Ann Lee", "Dan Wu"):
        refusal(seeing.call("click", target="Apply", near=near))
    assert browser.report is None
    seeing.do('click "Apply" near "Dan Wu*"')
    browser.reports("Dan Wu Jr <-")

    browser.open("suggestions.html", "Continue")
    seeing.do('type "Guinea" into "Country"; click "Guinea"; click "Continue"')
    browser.reports("country=Guinea")

    browser.open("form.html", "Save")
    assert "Romania" in refusal(seeing.call("select", target="Country", option="Oman"))
    seeing.do('click "Save"')
    assert json.loads(eventually(lambda: browser.report))["country"] == "Germany"
    seeing.do('select "Romania" in "Country"; click "Save"')
    assert eventually(lambda: json.loads(browser.report)["country"] == "Romania")


@pytest.mark.parametrize("program", BROWSERS)
def test_what_lies_over_a_target_is_not_pressed_in_its_place(rig, program):
    (browser := Browser(rig, program)).open("banner.html", "Allow all")
    assert rig.node("Show basket").covered_by == rig.node("Allow all").id
    assert 'button "Allow all"' in refusal(rig.call("click", target="Show basket"))
    assert browser.report is None
    rig.do('click "Only needed"; click "Show basket"')
    browser.reports("basket")

    browser.open("covers.html", "Framed")
    assert "An option" in refusal(rig.call("click", target="Under the list"))
    assert "covered" in refusal(rig.call("click", target="Glass"))
    assert browser.report is None
    for step, report in {
        'check "Fancy"': "ticked",
        'click field "Floating"': "focused",
        'click "Half"': "half",
        'click "Top"': "top",
        'click "Framed"': "framed",
    }.items():
        rig.do(step)
        browser.reports(report)


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_look_alike_or_a_covered_button_in_a_native_window(seeing, toolkit):
    form = native_form(seeing, toolkit)
    refusal(seeing.call("click", target="Activate"))
    why = refusal(seeing.call("click", target="Under"))
    assert ("On top" if seeing.runtime.settings.tree else "Nothing that offers click matches") in why
    seeing.do('click "On top"')
    form.shows(pressed=["On top"])
    if toolkit == "gtk3":
        seeing.do('click "="; click "More options"')
        form.shows(pressed=["On top", "="], open=True)


@pytest.mark.parametrize("program", [pytest.param("thunderbird", marks=needs("thunderbird", goes_online=True))])
def test_a_folder_tree_has_one_node_for_a_row_and_a_message_is_typed_once(rig, home, program):
    preferences = {
        "accountmanager.accounts": "a1,a2",
        "accountmanager.localfoldersserver": "s2",
        "account.a1.server": "s1",
        "account.a1.identities": "i1",
        "account.a2.server": "s2",
        "identity.i1.useremail": "me@example.invalid",
        "server.s1.hostname": "localhost",
        "server.s1.type": "pop3",
        "server.s1.userName": "me",
        "server.s1.name": "Work",
        "server.s2.hostname": "Local Folders",
        "server.s2.type": "none",
        "server.s2.userName": "nobody",
        "server.s2.name": "Local Folders",
        "shell.checkDefaultClient": False,
    }
    (profile := home / "mail").mkdir()
    lines = (f'user_pref("mail.{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    rig.runtime.target_window.select(window := rig.start(program, "--profile", str(profile)))
    assert eventually(lambda: any(n.ref and n.text == "Local Folders" for n in rig.look().nodes), 60)
    assert [node.text for node in rig.look().nodes if node.role == "item"].count("Work") == 1
    for account in ("Local Folders", "Work"):
        rig.do(f'click item "{account}"')
        assert eventually(lambda account=account: rig.window(window.id).title.startswith(account))
    rig.do("press ctrl+n")
    assert eventually(lambda: rig.call("focus_window", title="Write:").delivered, 30)
    assert rig.call("type", target="Message body", text="Hello there\nSecond line").effect == "confirmed"
    rig.do("press ctrl+a; press ctrl+c")
    assert rig.call("clipboard_get").output.split() == ["Hello", "there", "Second", "line"]
