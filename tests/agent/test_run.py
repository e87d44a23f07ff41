"""A run on a session that outlives it, as a server's does."""

import contextlib
from pathlib import Path

import pytest

from mio_cua import AgentConfig, Session, Task
from mio_cua.agent.run import run_task
from mio_cua.planners.steps import StepsPlanner
from mio_cua.simulation.environment import Simulation
from mio_cua.simulation.format import Scenario
from mio_cua.tools.catalog import BUILT_IN

TASK = Task(instruction='click "OK"')


@pytest.fixture
def session():
    config = AgentConfig(desktop="current")
    scenario = Scenario.model_validate({"active_window": "Form", "elements": [{"role": "button", "text": "OK"}]})
    environment = Simulation(scenario, Path("scenario.yaml"), config, BUILT_IN, perceives=False)
    with contextlib.closing(Session(config, environment=environment)) as opened:
        yield opened


def test_what_the_planner_saw_does_not_count_as_shown_to_the_caller(session):
    assert run_task(session, StepsPlanner(), TASK).status == "SUCCESS"
    assert not session.shown.by_window


def test_a_dry_run_does_not_count_the_steps_of_the_run_before_it(session):
    assert run_task(session, StepsPlanner(), TASK).steps == 1
    planned = run_task(session, StepsPlanner(), TASK, dry_run=True)
    assert (planned.status, planned.steps) == ("PLANNED", 0)
