"""Runs a whole task for a client: the ordinary agent, on the server's own desktop."""

import math

from mio_cua.agent.run import run_task
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.engine.driver import InputDriver
from mio_cua.planners.factory import planner_for
from mio_cua.records.format import Result
from mio_cua.routines.run import RoutineRun
from mio_cua.session.events import Task
from mio_cua.session.session import Session


def run_for_client(session: Session, task: Task, routine_file: str | None) -> Result:
    runtime = session.runtime
    runtime.guard.reload_settings()
    task = task.model_copy(update={"secrets": list(session.secrets)})
    routine = _load_routine(session, task, routine_file) if routine_file else None
    planner = routine.planner if routine else planner_for(session.settings)
    variables = dict(runtime.variables)
    runtime.variables.clear()
    try:
        with session.source.overridden(routine.settings if routine else session.settings):
            result = run_task(session, planner, routine.task if routine else task)
    finally:
        session.scope.limit(math.inf)
        runtime.held.release_all()
        session.start_window.forget()
        runtime.variables.clear()
        runtime.variables.update(variables)
    if routine:
        routine.save_repaired(result, session.notify)
    return result


def _load_routine(session: Session, task: Task, name: str) -> RoutineRun:
    """The client may have written the file, so the routine can't name a new environment variable as a secret."""
    runtime = session.runtime
    InputDriver(runtime, lambda: f"{tr('read')} {name}").checks.confirm(runtime.paths.risk(name), in_window=False)
    routine = RoutineRun(task.model_copy(update={"routine": runtime.paths.locate(name)}), session.settings, None)
    if missing := set(routine.task.secrets) - session.secrets.keys():
        raise UsageError(
            "The routine needs the secret {name}.", "Start the server with `--secret {name}`.", name=min(missing)
        )
    return routine
