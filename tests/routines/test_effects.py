"""A recorded effect holds for other values, in its wording if not in its numbers and names."""

import json
from pathlib import Path

import pytest
from support.offline import play, stored, written

from mio_cua import Task
from mio_cua.routines.generate.routine import routine_of, save_routine
from mio_cua.routines.recorded_text import RecordedText, Values


def outcome(effect, answers, name="Bob", before="Waiting", then=()):
    """Clicks Add in an application that gives these answers in turn. Returns the status, with ? for a doubt."""
    form = {"active_window": "Form", "elements": [{"id": 1, "role": "button", "text": "Add", "source": "tree"}]}
    screens = [{"id": n, **form, "then": n + 1 if 0 < n < len(answers) else None} for n in range(len(answers) + 1)]
    for screen, text in zip(screens, (before, *answers), strict=True):
        screen["elements"] = [*form["elements"], {"id": 2, "text": text, "source": "tree", "bbox": [0, 90, 300, 20]}]
    screens[0]["actions"] = [{"do": 'click "Add"', "to": 1}]
    step = {"do": 'click "Add"', "effect": {"shows": effect} if isinstance(effect, str | list) else effect}
    routine = {"variables": {"name": "Ann"}, "steps": [step, *then]}
    task = Task(routine=written("routine.yaml", json.dumps(routine, ensure_ascii=False)), variables={"name": name})
    result = play(written("form.yaml", json.dumps({"screens": screens}, ensure_ascii=False)), task)
    return result.status + ("?" if result.status == "SUCCESS" and result.doubts else "")


@pytest.mark.parametrize(
    ("recorded", "right", "wrong"),
    [
        ("Record saved", ["Record saved."], ["Record not saved", "Name taken", "Draft saved"]),
        ("Saved 906", ["Saved 7", "Saved 1,204"], ["Skipped 906", "Not saved 12"]),
        ("Added ${name}", ["Added Bob", "Added BOB."], ["Added Ann", "Added Bobby"]),
        ("Ticket A7F3 for ${name}", ["Ticket XQZK for Bob"], ["Ticket A7F3 for Ann", "No ticket for Bob"]),
        ("1 row imported", ["12 rows imported"], ["0 rows imported"]),
        ("Done, 0 rows skipped", ["Done, 0 rows skipped"], ["Done, 3 rows skipped"]),
        ("Booked for 3 March 2027 by Maria", ["Booked for 14 April 2027 by Li Wei"], ["Sold out for 3 March 2027"]),
        ("Status: Approved", ["Status: Approved"], ["Status: Pending"]),
        ("Order Is Complete", ["Order Is Complete"], ["Order Not Complete", "Order Is Pending"]),
        ("Mail sent to ann@x.org", ["Mail sent to b.ray@y.com"], ["Mail queued"]),
        ("Ann's entry is on its way", ["Ann's entry is on its way"], ["Try later"]),
        ("Archived", ["Archived"], ["Duplicate"]),
        ("Datensatz gespeichert", ["Datensatz gespeichert"], ["Datensatz nicht gespeichert", "Name vergeben"]),
        ("保存成功，编号1024", ["保存成功，编号7"], ["保存未成功，编号7", "姓名重复"]),
        ("Total: 12.50", ["Total: 1,980.00", "Total: -3"], ["Closed for today"]),
        ("463", ["1007"], []),
        (["Record saved", "Attempts: 1"], ["Record saved"], ["Attempts: 2"]),
    ],
)
def test_the_wording_must_hold_for_other_values(recorded, right, wrong):
    assert [outcome(recorded, [text]) for text in (*right, *wrong)] == ["SUCCESS"] * len(right) + ["FAIL"] * len(wrong)


@pytest.mark.parametrize(
    ("value", "shown", "status"),
    [
        ("1250", "Paid 1,250.00", "SUCCESS"),
        ("12.5", "Paid 12.50", "SUCCESS"),
        ("12", "Paid 120", "FAIL"),
        ("12", "Paid 12.50", "FAIL"),
        ("A*", "Paid Acme", "FAIL"),
        ("A*", "Paid A*", "SUCCESS"),
        ("The Long Company Name Ltd", "Paid The Long Comp…", "SUCCESS"),
        ("Login failed", "Paid Login failed", "SUCCESS"),
    ],
)
def test_a_value_may_be_formatted_but_not_changed(value, shown, status):
    assert outcome("Paid ${name}", [shown], value) == status


def test_data_that_goes_with_the_recorded_values_is_a_doubt():
    assert [outcome("12 High Street", ["Rue Verte"], name) for name in ("Bob", "Ann")] == ["SUCCESS?", "FAIL"]
    assert outcome({"shows": "likes walks", "changes": True}, ["plays chess"]) == "SUCCESS?"
    assert outcome("12 High Street", ["Error: no such customer"]) == "FAIL"


def test_the_last_rows_message_proves_nothing():
    assert outcome("Record saved", ["Record saved"], before="Record saved") == "SUCCESS?"
    assert outcome("Record saved", ["Saving...", "Record saved"], before="Record saved") == "SUCCESS"
    assert outcome("Record saved", ["Record saved", "Error: disk full"], before="Record saved") == "FAIL"
    assert outcome("3 items", ["8 items"], before="8 items") == "FAIL"


@pytest.mark.parametrize("effect", [None, {"changes": True}, "Saving..."])
def test_a_new_error_fails_the_step_even_if_it_comes_late(effect):
    assert outcome(effect, ["Saving...", "Error: record not saved"]) == "FAIL"
    assert outcome(effect, ["Saving...", "Fine"], before="Error: offline").startswith("SUCCESS")


def test_an_error_that_the_routine_foresees_is_none():
    assert outcome(None, ["Error: wrong PIN"], then=['expect "wrong PIN"']) == "SUCCESS"
    assert outcome({"errors": "Could not load 3 icons"}, ["Could not load 5 icons"]) == "SUCCESS"
    assert outcome({"errors": "Could not load 3 icons"}, ["Could not save"]) == "FAIL"
    assert outcome(None, ["Error: Bob was not saved"], then=['expect "${name}"']) == "FAIL"


def form(name, answer, in_dialog=False):
    """Typing the name and clicking Add brings the answer."""
    place = {"surface": "d"} if in_dialog else {}
    field = {"id": 1, "role": "field", "text": "Name", "value": "", "source": "tree", "bbox": [0, 0, 90, 20]} | place
    add = {"id": 2, "role": "button", "text": "Add", "source": "tree", "bbox": [0, 40, 90, 20]} | place
    dialogs = [{"id": "d", "kind": "dialog", "title": "New", "bbox": [0, 0, 100, 70]}] if in_dialog else []
    first = {"active_window": "List", "bbox": [0, 0, 400, 300], "dialogs": dialogs, "elements": [field, add]}
    shown = {"id": 3, "text": answer, "source": "tree", "bbox": [0, 200, 200, 20]}
    screens = [
        first | {"actions": [{"do": f'type "{name}" into "Name"', "to": 2}]},
        {"like": 1, "elements": [field | {"value": name}], "actions": [{"do": 'click "Add"', "to": 3}]},
        {"like": 1, "dialogs": [], "gone": [1, 2] if in_dialog else [], "elements": [shown]},
    ]
    return written("list.yaml", json.dumps({"screens": screens}))


@pytest.mark.parametrize(
    ("in_dialog", "answer", "other"), [(False, "{}", ("SUCCESS", True)), (True, "{} was added", ("FAIL", False))]
)
def test_a_list_entry_and_a_report_after_a_dialog_are_recorded(in_dialog, answer, other):
    first = play(form("Ann", answer.format("Ann"), in_dialog), 'type "Ann" into "Name"; click "Add"')
    save_routine(routine_of(stored(first), {}), routine := Path("add.yaml"))
    task = Task(routine=routine, variables={"name": "Bob"})
    ends = [play(form("Bob", text, in_dialog), task) for text in (answer.format("Bob"), "We have that one")]
    assert [(result.status, bool(result.doubts)) for result in ends] == [("SUCCESS", False), other]


def test_a_message_may_start_with_a_text_of_the_row():
    text = RecordedText("Bob Ray was credited", Values(subjects=["Cy Dow"]))
    assert [text.fits(seen) for seen in ("Cy Dow was credited", "Nobody was credited")] == [True, False]
