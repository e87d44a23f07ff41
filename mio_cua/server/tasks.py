"""The run_task tool: the ordinary agent, on the server's own desktop."""

import math

from mio_cua.agent.run import run_task
from mio_cua.core.errors import UsageError
from mio_cua.engine.actionability import Actionability
from mio_cua.planners.factory import planner_for
from mio_cua.records.format import Result
from mio_cua.routines.run import RoutineRun
from mio_cua.server.commands import RunTask
from mio_cua.session.events import Task
from mio_cua.session.session import Bench


def do_task(bench: Bench, given: RunTask) -> Result:
    work = bench.work
    work.guard.follow_edits()
    settings, variables = work.settings, work.variables
    task = Task(
        instruction=given.task or "",
        variables=dict(pair.partition("=")[::2] for pair in given.variables),
        secrets=list(bench.secrets),
        expect=given.expect,
        window=given.window,
    )
    routine = _routine(bench, task, given.routine) if given.routine else None
    planner = routine.planner if routine else planner_for(settings)
    bench.settings, work.variables = routine.settings if routine else settings, {}
    work.guard.follow(bench.settings)
    try:
        result = run_task(bench, planner, routine.task if routine else task)
    finally:
        bench.scope.limit(math.inf)
        work.held.release_all()
        bench.start_window.forget()
        work.guard.follow(settings if work.settings is bench.settings else work.settings)
        bench.settings, work.variables = settings, variables
    if routine:
        routine.save_repaired(result, bench.tell)
    return result


def _routine(bench: Bench, task: Task, name: str) -> RoutineRun:
    """The assistant may have written the file, so it can't call up an environment variable as a secret."""
    work = bench.work
    Actionability(work, lambda: f"read_file {name}", []).require(work.paths.risk(name), in_window=False)
    routine = RoutineRun(task.model_copy(update={"routine": work.paths.locate(name)}), work.settings, None)
    for secret in set(routine.task.secrets) - bench.secrets.keys():
        raise UsageError(
            "The routine needs the secret {name}.", "Start the server with `--secret {name}`.", name=secret
        )
    return routine
