"""Routines on real applications that have drifted. benchmarks/drift.py has all the cases."""

import contextlib
from pathlib import Path

import pytest
from support.drift import ledger, start, users_desktop
from support.endpoint import calls, done, id_of
from support.offline import stored

from mio_cua import Agent, AgentConfig, Task
from mio_cua.routines.generate.routine import routine_of, save_routine

SETTLE = 'click "Open" near "Invoice 7"; click "Confirm"; expect "Invoice 7 is settled"'


@pytest.fixture
def desktop(home):
    """Makes a new one, with a folder of its own."""

    @contextlib.contextmanager
    def made():
        (folder := home / str(len(list(home.iterdir())))).mkdir()
        with users_desktop(folder) as rig, contextlib.chdir(folder):
            yield rig

    return made


def record(home, result, wait_s=20, **named):
    made = routine_of(stored(result), named)
    made.routine.wait_s = wait_s
    save_routine(made, home / "routine.yaml")
    return home / "routine.yaml"


@pytest.mark.parametrize(("toolkit", "tree"), [("gtk3", True), ("qt", False)])
@pytest.mark.full
def test_it_waits_for_a_slow_application_and_never_clicks_the_impostor(desktop, home, toolkit, tree):
    def run(drift, **task):
        with desktop() as rig, ledger(rig, toolkit, drift) as (_, events):
            return Agent(AgentConfig(tree=tree)).run(Task(**task)), events()

    first, events = run("", instruction=SETTLE)
    result, repeated = run("slow", routine=record(home, first))
    assert (result.status, repeated, events) == ("SUCCESS", events, ["open Invoice 7", "confirm Invoice 7"])
    result, repeated = run("removed", routine=record(home, first, 1))
    assert (result.status, repeated, "look-alikes" in result.summary) == ("FAIL", [], True)
    result, repeated = run("reordered", routine=record(home, first, bill="Invoice 7"), variables={"bill": "Invoice 17"})
    assert (result.status, repeated) == ("SUCCESS", ["open Invoice 17", "confirm Invoice 17"])


def test_a_models_run_is_repeated_with_other_numbers_in_another_folder(desktop, home, endpoint):
    def digit(key):
        return lambda request: calls(("click", {"element_id": id_of(request, key)}))

    endpoint.script = [
        calls(("launch", {"command": "stock.txt"})),
        calls(("launch", {"command": "galculator"})),
        *map(digit, "84"),
        calls(("type", {"text": "+379\n"})),
        calls(("write_file", {"path": "sum.txt", "content": "Sum: 463\n"})),
        calls(done({"path": "sum.txt", "text": "463"})),
    ]
    with desktop():
        Path("stock.txt").write_text("Apples: 84\nPears: 379\n")
        routine = record(home, Agent(AgentConfig(base_url=endpoint.url)).run("Add up stock.txt into sum.txt"))
    with desktop():
        Path("stock.txt").write_text("Stock\nPears: 1,000\nApples: 7\n")
        result = Agent().run(Task(routine=routine))
        assert (result.status, result.usage.model_calls, Path("sum.txt").read_text()) == ("SUCCESS", 0, "Sum: 1007\n")


def test_keys_never_go_into_another_document(desktop, home):
    with desktop() as rig:
        start(rig, "", "mousepad", "memo.txt")
        routine = record(home, Agent().run('type "Hello" into "textarea"'))
    with desktop() as rig:
        window = start(rig, "", "mousepad", "contract.txt")
        result = Agent().run(Task(routine=routine))
        values = [element.value for element in rig.desktop.tree.read([window]).elements if element.role == "textarea"]
        assert (result.status, "starts in the window" in result.summary, values) == ("FAIL", True, [""])
