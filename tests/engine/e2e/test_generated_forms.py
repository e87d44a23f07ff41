"""Over generated forms and tables, a run is SUCCESS exactly when the page has stored what its steps mean."""

import json

import pytest
from support.cases import Browser, impatient
from support.process import eventually
from support.traps import generate

from mio_cua import Task
from mio_cua.agent.run import run_task
from mio_cua.planners.steps import StepsPlanner

SEEDS_A_TEST = 6


@pytest.mark.parametrize("first", [0, *(pytest.param(n * SEEDS_A_TEST, marks=pytest.mark.full) for n in range(1, 10))])
def test_success_means_that_the_right_value_is_stored(seeing, home, monkeypatch, first):
    impatient(monkeypatch)
    browser, wrong = Browser(seeing), []
    for seed in range(first, first + SEEDS_A_TEST):
        case = generate(seed)
        (home / f"{seed}.html").write_text(case.page, encoding="utf-8")
        browser.open(f"{seed}.html", f"Case {seed}")
        seeing.session.steps = 0
        result = run_task(seeing.session, StepsPlanner(), Task(instruction=case.steps))
        stored = json.loads(eventually(lambda: browser.report, 1) or "null")
        pressed_another = stored and stored[0] != case.meant[0]
        # Pixels may lose a minus sign, and the run then stops before it has stored anything.
        stops_for_nothing = seeing.runtime.settings.tree and not (case.trap or stored)
        if pressed_another or stops_for_nothing or (result.status == "SUCCESS") != (stored == case.meant):
            wrong.append((seed, case.trap, case.steps, stored, result.status, result.summary, result.doubts))
    assert not wrong, "\n".join(map(str, wrong))
