"""Files that version 1 wrote from steps that named things by a part, and wildcards in their place."""

import shutil
from pathlib import Path

import pytest
from support.offline import play, stored, written
from support.process import ROOT, cli

from mio_cua import Task, UsageError
from mio_cua.core.yaml_files import load_yaml
from mio_cua.routines.format import Routine
from mio_cua.routines.generate.routine import routine_of, save_routine
from mio_cua.simulation.generate.scenario import write_run


@pytest.fixture(autouse=True)
def _samples(home, monkeypatch):
    shutil.copytree(ROOT / "tests/routines/version1", home, dirs_exist_ok=True)
    monkeypatch.setenv("MIO_CUA_CONFIRM_OFF", "1")


@pytest.mark.parametrize("name", ["parts", "variables"])
def test_a_scenario_does_its_own_task_and_its_routine(name):
    for task in ("", Task(routine=f"{name}.routine.yaml")):
        result = play(f"{name}.scenario.yaml", task)
        assert result.status == "SUCCESS", result.summary


def test_another_task_or_value_must_give_whole_names():
    assert '"Deact*"' in play("parts.scenario.yaml", 'open "parts.html"; click "Deact"').summary
    assert play("variables.scenario.yaml", Task(variables={"order": "104"})).status == "FAIL"
    opposite = Path("parts.scenario.yaml").read_text().replace('click "Deactivate";', 'click "activate account";')
    assert play(written("opposite.yaml", opposite)).status == "FAIL"


@pytest.mark.parametrize("shown", ["Changes unsaved", "Changes not saved", "Changes not autosaved"])
def test_an_expected_word_is_never_completed_to_its_opposite(shown):
    for kind in ("scenario", "routine"):
        written(f"{kind}.yaml", Path(f"parts.{kind}.yaml").read_text().replace("Changes autosaved", shown))
    assert [play("scenario.yaml", task).status for task in ("", Task(routine="routine.yaml"))] == ["FAIL", "FAIL"]


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("parts", ""),
        ("variables", ""),
        (
            "parts",
            'open "parts.html"; click "Deact*"; select "*Kingdom" in "Count*"; '
            'click "Ship" near "Dan *"; expect "*saved"',
        ),
    ],
)
def test_parts_and_wildcards_give_sound_new_files(name, task):
    first = play(f"{name}.scenario.yaml", task)
    write_run(stored(first), "", Path("new.scenario.yaml"), images=False)
    save_routine(routine_of(stored(first), {}), Path("new.yaml"))
    for scenario in (f"{name}.scenario.yaml", "new.scenario.yaml"):
        result = play(scenario, Task(routine="new.yaml"))
        assert (result.status, load_yaml(Path("new.yaml"), Routine).version) == ("SUCCESS", 2), result.summary
    assert play("new.scenario.yaml").status == "SUCCESS"
    written("later.yaml", Path(f"{name}.scenario.yaml").read_text().replace("due: 310", "due: 44"))
    assert play("later.yaml", Task(routine="new.yaml")).status == "SUCCESS"


def page(name, *captions):
    buttons = ", ".join(f"{{role: button, text: '{caption}', source: tree}}" for caption in ("Help", *captions))
    return written(name, f"active_window: Mail\nelements: [{buttons}]")


@pytest.mark.parametrize(
    ("task", "then", "right", "wrong"),
    [
        (Task(instruction='click "Inbox*"'), "Inbox (3)", ["Inbox (12)"], ["Inbox A", "Inbox B"]),
        (Task(instruction='click "Name *"'), "Name *", ["Name *", "Name of firm"], ["Name of firm"]),
        (Task(instruction='click "${it}"', variables={"it": "A*C"}), "A*C", ["ABC", "A*C"], ["ABC"]),
    ],
)
def test_a_star_is_a_wildcard_only_where_the_person_wrote_one(task, then, right, wrong):
    save_routine(routine_of(stored(play(page("then.yaml", then), task)), {}), Path("new.yaml"))
    ends = [play(page("now.yaml", *captions), Task(routine="new.yaml")).status for captions in (right, wrong)]
    assert ends == ["SUCCESS", "FAIL"]


def test_a_password_that_was_not_recorded_is_asked_for_and_never_typed_as_its_placeholder(monkeypatch):
    with pytest.raises(UsageError, match=r"pw was a password.*`variables`"):
        play("parts.scenario.yaml", Task(routine="login.routine.yaml"))
    form = written("login.yaml", "elements: [{role: password, text: Password, source: tree}]")
    written("secret.yaml", 'secrets: [password]\nsteps: [\'type "${password}" into "Password"\']')
    with pytest.raises(UsageError, match="the secret password"):
        play(form, Task(routine="secret.yaml"))
    written("var.yaml", "variables: {pw: '${password}'}\nsteps: ['type \"${pw}\" into \"Password\"']")
    monkeypatch.setenv("pw", "hunter2")
    for task in (Task(routine="var.yaml", secrets=["pw"]), Task(routine="var.yaml", variables={"pw": "hunter2"})):
        assert play(form, task).status == "SUCCESS"


@pytest.mark.parametrize("command", [("gen-routine", "last"), ("gen-scenario", "--run", "last")])
def test_an_edited_file_is_not_written_over(command):
    play("parts.scenario.yaml")
    assert [cli(*command, "-o", "out.yaml").returncode for _ in range(2)] == [0, 0]
    edited = written("out.yaml", Path("out.yaml").read_text("utf-8") + "# mine\n").read_bytes()
    done = cli(*command, "-o", "out.yaml")
    assert (done.returncode, "edits" in done.stderr, Path("out.yaml").read_bytes()) == (2, True, edited)
