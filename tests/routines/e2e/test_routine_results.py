"""A routine acts on the right row and fails where the application refuses, judged by the application's own state."""

import shutil
from pathlib import Path

import pytest
from support.batches import results
from support.drift import users_desktop
from support.offline import stored
from support.process import ROOT, cli, eventually

from mio_cua import Agent, AgentConfig, Task
from mio_cua.routines.generate.routine import routine_of, save_routine

VERSION_1 = ROOT / "tests/routines/version1"


@pytest.fixture
def service(home):
    shutil.copytree(VERSION_1, home, dirs_exist_ok=True)
    with users_desktop(home) as rig:
        yield rig


def repeat(routine, window=None, tree=True, **variables):
    config = AgentConfig(tree=tree, confirm_off=True)
    return Agent(config).run(Task(routine=routine, variables=variables, window=window))


def recorded(path, steps, window=None, tree=True, **variables):
    config = AgentConfig(tree=tree, confirm_off=True)
    result = Agent(config).run(Task(instruction=steps, variables=variables, window=window))
    assert result.status == "SUCCESS", result.summary
    made = routine_of(stored(result), {})
    made.routine.wait_s = 1.5
    save_routine(made, path)
    return path


def title(rig):
    return next(window.title for window in rig.desktop.windows() if window.active).removesuffix(" - Chromium")


def has_title(rig, wanted):
    eventually(lambda: title(rig) == wanted, 5)
    return title(rig) == wanted


def test_a_stored_routine_credits_only_the_customer_that_it_names(service, home):
    service.do('open "rows.html"; wait for "Zed Hill"')
    for who in ("Eve Fox", "Ann Lee", "Dan Wu", "Z*"):
        result = repeat("credit.yaml", "Chromium", who=who)
        assert (result.status, result.steps, title(service)) == ("FAIL", 1, "Ledger"), who
        assert ("another column" in result.summary) == (who == "Eve Fox")
    for who in ("Cy Dow", "Bob Ray"):  # each brings another serial number
        result = repeat("credit.yaml", "Chromium", who=who)
        assert (result.status, has_title(service, f"T {who} <- 10")) == ("SUCCESS", True), result.summary
    (home / "plain.yaml").write_text('variables: {who: Bob Ray}\nwait_s: 1\nsteps: [\'click "Apply" near "${who}"\']')
    assert (repeat("plain.yaml", "Chromium", who="Eve Fox").status, title(service)) == ("FAIL", "T Bob Ray <- 10")


def test_the_row_that_the_page_rejects_fails_in_a_batch(home):
    shutil.copytree(VERSION_1, home, dirs_exist_ok=True)
    done = cli("batch", "--routine", "add.yaml", "--rows", "add.csv")
    assert [(row["variables"]["name"], row["status"]) for row in results(home, "add")] == [
        ("Bob", "SUCCESS"),
        ("bad@x", "FAIL"),
    ], done.stdout
    assert (done.returncode, "Error: record not saved" in done.stdout) == (1, True)


def test_a_batch_shows_each_row_that_had_a_doubt_and_keeps_every_record(home, monkeypatch):
    monkeypatch.setenv("MIO_CUA_ARTIFACT_MAX_BYTES", "1")
    steps = """['open calculator', {do: 'type "${sum}"', effect: {shows: Paris}}]"""
    (home / "sum.yaml").write_text(f"variables: {{sum: '1'}}\nsteps: {steps}")
    (home / "sums.csv").write_text("id,sum\nfirst,2\nsecond,3\n")
    for _ in range(2):  # the second time, both are skipped
        done = cli("batch", "--routine", "sum.yaml", "--rows", "sums.csv")
        assert done.stdout.count('the recorded "Paris"') == 2 and ": first, second" in done.stdout, done.stdout
    for row in results(home, "sums"):
        assert row["doubts"] and list(Path(row["artifacts"]).glob("looks/*.png"))


def test_stored_steps_that_named_a_part_still_work_but_not_on_a_look_alike(service, home):
    def run(name, **variables):
        text = (home / name).read_text().replace('- open "parts.html"\n', "").replace("steps:", "wait_s: 2\nsteps:")
        (home / "now.yaml").write_text(text)
        service.do('press f5; wait for "Orders"; wait for no "autosaved"')
        return repeat("now.yaml", "Chromium", **variables)

    service.do('open "parts.html"; wait for "Order 1042"')
    for variables, events in [
        ({}, "Deactivate account; Ship Order 1042"),
        ({"what": "Activate", "order": "1043"}, "Activate account; Ship Order 1043"),
    ]:
        result = run("variables.routine.yaml", **variables)
        assert (result.status, has_title(service, events)) == ("SUCCESS", True), result.summary
    assert (run("variables.routine.yaml", order="1044").status, title(service)) == ("FAIL", "Deactivate account")
    assert (run("variables.routine.yaml", what="ctivate").status, title(service)) == ("FAIL", "Orders")
    result = run("parts.routine.yaml")
    assert result.status == "SUCCESS", result.summary
    assert (
        has_title(service, "Deactivate account; United Kingdom; Ship Order 1043") and "310" in result.variables["due"]
    )
    (home / "oman.yaml").write_text((home / "parts.routine.yaml").read_text().replace('"Kingdom"', '"Oman"'))
    assert (run("oman.yaml").status, title(service)) == ("FAIL", "Deactivate account")


@pytest.mark.parametrize(
    ("toolkit", "tree"),
    [
        ("gtk3", True),
        ("qt", False),
        *(pytest.param(*c, marks=pytest.mark.full) for c in [("gtk3", False), ("qt", True)]),
    ],
)
def test_a_new_routine_knows_its_column_and_its_effect(service, home, toolkit, tree):
    (log := home / "stored.log").touch()
    window = service.start("/usr/bin/python3", str(ROOT / "tests/support/customers.py"), toolkit, str(log)).id

    def outcomes(routine, name, *values):
        log.write_text("")
        ended = [repeat(routine, window, tree, **{name: value}) for value in values]
        print([result.summary for result in ended], routine.read_text())
        return [result.status for result in ended], log.read_text().splitlines()

    credit = recorded(home / "credit.yaml", 'click "Credit" near "${who}*"', window, tree, who="Dan")
    assert outcomes(credit, "who", "Cy", "Eve", "Z*", "Bob") == (
        ["SUCCESS", "FAIL", "FAIL", "SUCCESS"],
        ["credited Cy Dow", "credited Bob Ray"],
    )
    add = recorded(home / "add.yaml", 'type "${name}" into "Name"; click "Add"', window, tree, name="Ann Lee")
    assert outcomes(add, "name", "Bo", "bad@x", "Twin", "Al\nJr", "Tom Failed") == (
        ["SUCCESS", "FAIL", "FAIL", "FAIL", "SUCCESS"],
        ["added Bo", "added Tom Failed"],
    )
    if toolkit == "qt":
        pick = recorded(home / "pick.yaml", 'click "${who}"', window, tree, who="Zed Hill")
        assert outcomes(pick, "who", "Eve Fox", "Cy Dow") == (["FAIL", "SUCCESS"], ["credited Cy Dow"])
