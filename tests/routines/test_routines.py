"""Routines made from runs on a simulated desktop, and repeated on another."""

from pathlib import Path

import pytest
import yaml
from support.endpoint import calls, id_of
from support.endpoint import done as reply_done
from support.offline import SCENARIOS, by_id, call, done, play, stored, written

from mio_cua import Task, UsageError
from mio_cua.routines.generate.routine import routine_of, save_routine
from mio_cua.simulation.generate.scenario import write_run


def routine_from(result, **named):
    assert result.status == "SUCCESS", result.summary
    made = routine_of(stored(result), named)
    save_routine(made, Path("routine.yaml"))
    file = yaml.safe_load(Path("routine.yaml").read_text(encoding="utf-8"))
    return [step if isinstance(step, str) else step["do"] for step in file["steps"]], made


def repeat(scenario, routine="routine.yaml", variables=(), **settings):
    return play(scenario, Task(routine=routine, variables=dict(variables)), **settings)


def shop(lines, typed, caption="Keep", name="shop.yaml", files="{}"):
    """An order is on one tab, and a form on the other."""
    tabs = (
        "{id: 1, role: tab, text: Order, bbox: [0, 0, 60, 20]}, {id: 2, role: tab, text: Form, bbox: [70, 0, 60, 20]}"
    )
    tabs += ", {id: 3, role: tab, text: Help, bbox: [140, 0, 60, 20]}"
    tabs += ", {id: 4, role: button, text: More, bbox: [300, 0, 60, 20]}"
    field = "{{id: 5, role: field, text: Note, value: '{}', source: tree, bbox: [0, 50, 200, 20]}}"
    return written(
        name,
        f"""
files: {files}
screens:
- id: order
  active_window: Shop
  elements: [{tabs}, {", ".join(f"{{text: '{line}'}}" for line in lines)}]
  actions: [{{do: click "Form", to: form}}, {{do: click "Help", to: help}}, {{do: click "More", to: menu}}]
- {{id: help, active_window: Shop, elements: [{tabs}, {{text: Ask us}}], actions: [{{do: click "Form", to: form}}]}}
- id: menu
  like: order
  dialogs: [{{id: m, kind: popup, bbox: [300, 20, 90, 30]}}]
  elements: [{{id: 30, role: menuitem, text: About, surface: m, bbox: [300, 20, 90, 20]}}]
  actions: [{{do: press esc, to: order}}]
- id: form
  active_window: Shop
  elements: [{tabs}, {field.format("")}, {{id: 6, role: button, text: {caption}, source: tree, bbox: [0, 90, 60, 20]}}]
  actions: [{{do: 'type "{typed}" into "Note"', to: filled}}]
- {{id: filled, like: form, elements: [{field.format(typed)}], actions: [{{do: click "{caption}", to: kept}}]}}
- {{id: kept, like: filled, elements: [{{id: 7, text: All is kept, bbox: [0, 130, 90, 20]}}]}}
end: kept
""",
    )


def fill(text, *first):
    return (
        *first,
        by_id("click", "Form"),
        by_id("type", "Note", text=text),
        by_id("click", "Keep"),
        done({"text": "is kept"}),
    )


@pytest.mark.parametrize("name", ["across", "calculator", "editor", "files", "web"])
def test_the_smoke_tasks_become_routines(name):
    routine_from(play(SCENARIOS / f"{name}.yaml"))
    result = repeat(SCENARIOS / f"{name}.yaml", perceive=name == "web")
    assert (result.status, result.verified, result.usage.model_calls) == ("SUCCESS", True, 0), result.summary


def test_detours_are_left_out_and_a_typed_value_is_a_variable():
    detours = by_id("click", "More"), call("key", keys="esc"), call("click", target="Nowhere"), by_id("click", "Help")
    steps, _ = routine_from(play(shop([], "Thanks"), "Write Thanks", *fill("Thanks", call("read_text"), *detours)))
    assert steps == ['click "Form"', 'type "${note}" into field "Note"', 'click button "Keep"', 'expect "is kept"']
    assert repeat(shop([], "Thanks")).verified
    assert repeat(shop([], "谢谢"), variables={"note": "谢谢"}).verified
    with pytest.raises(UsageError, match='no variable "not"; the nearest is "note"'):
        repeat(shop([], "x"), variables={"not": "x"})


@pytest.mark.parametrize(
    ("then", "typed", "now", "retyped"),
    [
        (["Net: 1,284", "Tax: 96"], "1284+96", ["Tax: 7", "Net: 22.50"], "22.50+7"),
        (["Net: 15", "Tax: 15"], "15+15", ["Net: 20", "Tax: 30"], "20+30"),
        (["Your order A-17 was sent"], "Re A-17", ["Your order ZX-9 was sent"], "Re ZX-9"),
        (["客户：王小明"], "致 王小明", ["客户：李雷"], "致 李雷"),
        (["Customer", "Ada Lovelace"], "Ada Lovelace", ["Customer", "Alan Turing"], "Alan Turing"),
    ],
)
def test_a_value_that_the_model_saw_is_read_again(then, typed, now, retyped):
    _, made = routine_from(play(shop(then, typed), "Copy it over", *fill(typed)))
    result = repeat(shop(now, retyped))
    assert (result.status, made.notes, made.routine.variables) == ("SUCCESS", [], {}), result.summary
    assert "No line fits" in repeat(shop(["Nothing today"], retyped)).summary


def test_a_value_from_a_file_is_read_again():
    first = play(
        shop([], "310", files="{in.txt: 'Due: 310'}"), "Copy it", *fill("310", call("read_file", path="in.txt"))
    )
    assert routine_from(first)[0][0] == 'read "Due: {#}" from file "in.txt" as due'
    assert repeat(shop([], "44", files="{in.txt: 'Due: 44'}")).status == "SUCCESS"


def test_a_number_that_the_model_worked_out_is_not_frozen():
    _, made = routine_from(play(shop(["Net: 100", "Tax: 19"], "119"), "Enter the sum", *fill("119")))
    assert (made.routine.variables, "119" in made.notes[0]) == ({"value": None}, True)
    with pytest.raises(UsageError, match="needs a value"):
        repeat(shop([], "119"))


def test_a_text_that_ends_in_enter_is_two_steps():
    turns = call("launch", command="calculator"), call("type", text="123*456\n"), done({"text": "56088"})
    write_run(stored(first := play(SCENARIOS / "calculator.yaml", "123 × 456", *turns)), "", Path("one.yaml"), False)
    assert routine_from(first)[0][1:] == ['type "123*456"', "press enter", 'expect "56088"']
    assert repeat("one.yaml").verified
    assert "left the recorded path" in play("one.yaml", 'open calculator; type "123*456"; press esc').summary


def test_a_written_check_of_a_value_that_was_read_stays_a_check():
    steps = 'read "Net: {}" as net; expect "100"; click "Form"; type "x" into "Note"; click "Keep"'
    routine_from(play(shop(["Net: 100"], "x"), steps))
    assert 'Expected "100"' in repeat(shop(["Net: 250"], "x")).summary


def test_a_secret_stays_one(monkeypatch):
    monkeypatch.setenv("PIN", "s3cr3t-4711")
    task = Task(instruction='click "Form"; type "${PIN}" into "Note"; click "Keep"', secrets=["PIN"])
    _, made = routine_from(play(shop([], "${PIN}"), task))
    assert (made.routine.secrets, repeat(shop([], "${PIN}")).status) == (("PIN",), "SUCCESS")
    monkeypatch.delenv("PIN")
    with pytest.raises(UsageError, match="not set"):
        repeat(shop([], "${PIN}"))


def test_only_a_successful_run_makes_a_routine():
    with pytest.raises(UsageError, match="ended as FAIL"):
        routine_of(stored(play(shop([], "x"), 'click "Nowhere"')), {})


def test_a_step_that_a_person_has_edited_goes_by_its_words():
    routine_from(play(shop([], "x"), 'click "Form"; type "x" into "Note"; click "Keep"'))
    assert "is not on screen" in repeat(shop([], "x", "Store")).summary
    written("routine.yaml", Path("routine.yaml").read_text().replace('button "Keep"', '"Store"'))
    assert repeat(shop([], "x", "Store")).status == "SUCCESS"


def test_a_broken_step_goes_to_the_model_and_the_mended_routine_needs_none(endpoint, home):
    routine_from(play(shop([], "x"), 'click "Form"; type "x" into "Note"; click "Keep"; expect "is kept"'))
    old, renamed = Path("routine.yaml").read_text(), shop([], "x", "Store")
    assert (repeat(shop([], "x", name="same.yaml"), base_url=endpoint.url).mended, endpoint.requests) == (None, [])
    endpoint.script = [
        lambda request: calls(("click", {"element_id": id_of(request, "Store")})),
        calls(reply_done({"text": "All is kept"})),
    ]
    result = repeat(renamed, base_url=endpoint.url)
    assert (result.status, result.verified, result.usage.model_calls) == ("SUCCESS", True, 2), result.summary
    assert "Keep" in endpoint.requests[0]["messages"][1]["content"]
    assert (result.mended, Path("routine.yaml").read_text()) == (str(home / "routine.mended.yaml"), old)
    changes = [line for line in Path("routine.mended.diff").read_text().splitlines() if line[1:].startswith("- do")]
    assert [line for line in changes if line[0] != " "] == ['-- do: click button "Keep"', '+- do: click button "Store"']
    assert repeat(renamed, result.mended).verified


def test_a_model_can_mend_neither_by_its_word_nor_a_check_nor_a_refusal(endpoint):
    routine_from(play(shop([], "x"), 'click "Form"; type "x" into "Note"; click "Keep"; expect "is kept"'))
    endpoint.script = [calls(reply_done({"text": "Store"}))] * 3
    result = repeat(shop([], "x", "Store"), base_url=endpoint.url)
    assert (result.status, list(Path().glob("*mended*"))) == ("FAIL", [])
    endpoint.requests.clear()
    written("check.yaml", 'steps: [expect "Never"]')
    assert "Expected" in repeat(shop([], "x"), "check.yaml", base_url=endpoint.url).summary
    assert "nobody to ask" in repeat(shop([], "x"), base_url=endpoint.url, risky_words=["keep"]).summary
    assert endpoint.requests == []


def test_an_effect_that_does_not_come_stops_the_routine_without_a_second_click():
    routine_from(play(shop([], "x"), 'click "Form"; type "x" into "Note"; click "Keep"'))
    result = repeat(written("dead.yaml", shop([], "x").read_text().replace("to: kept", "to: filled")))
    assert (result.status, result.steps, 'didn\'t follow within 20 s: "All is kept"' in result.summary) == (
        "FAIL",
        3,
        True,
    )
