"""mio-cua smoke"""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from mio_cua.cli import options, output
from mio_cua.core.messages import tr

if TYPE_CHECKING:
    from mio_cua.config.settings import Settings
    from mio_cua.runners.smoke import SmokeResult
    from mio_cua.runners.smoke_format import SmokeTask


def smoke(
    context: Context,
    paths: Annotated[
        list[Path] | None, Argument(help="Task files or folders; else ./smoke, or the built-in tasks.")
    ] = None,
    only: Annotated[str, Option(metavar="A,B", help="Run the tasks with these ids.")] = "",
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write a JUnit XML report.")] = None,
    workers: options.Workers = None,
    provider: options.Provider = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    max_steps: options.MaxSteps = None,
    timeout: options.Timeout = None,
    encoding: options.EncodingName = None,
    no_tree: options.NoTree = False,
    desktop: options.DesktopKind = None,
    input_: options.InputKind = None,
) -> None:
    """Run tasks on real applications in a virtual desktop, and judge them by their checks."""
    with output.reported():
        from mio_cua.cli.progress import workers_here
        from mio_cua.core.writing import write_file
        from mio_cua.runners import smoke as runner

        settings = options.settings_of(context.params)
        tasks = runner.load_tasks(paths or [], only.replace(",", " ").split(), settings)
        size = workers_here(workers or 1, desktop == "current")
        verdicts, stopped = (
            _side_by_side(tasks, settings, size) if size > 1 else _in_turn(tasks, settings, desktop == "current")
        )
        if junit:
            write_file(junit, runner.junit(verdicts))
    failed = sum(bool(verdict.failed) for verdict in verdicts)
    output.say(tr("{passed} passed, {failed} failed", passed=len(verdicts) - failed, failed=failed))
    raise Exit(3 if stopped else int(failed > 0))


def _in_turn(tasks: Sequence["SmokeTask"], settings: "Settings", on_current: bool) -> tuple[list["SmokeResult"], bool]:
    """And whether the person stopped them."""
    from mio_cua.runners.smoke import run_smoke

    verdicts: list[SmokeResult] = []
    for task in tasks:
        output.say(f"{task.id}: {task.title}", err=True)
        verdicts.append(verdict := run_smoke(task, settings, listener=output.show_event, on_current=on_current))
        _show(verdict)
        if verdict.stopped:
            break
    return verdicts, verdicts[-1].stopped


def _side_by_side(tasks: Sequence["SmokeTask"], settings: "Settings", size: int) -> tuple[list["SmokeResult"], bool]:
    from mio_cua.cli.progress import Bar
    from mio_cua.runners.smoke import side_by_side

    verdicts: list[SmokeResult] = []
    with contextlib.closing(Bar(len(tasks))) as bar:
        for verdict in side_by_side(tasks, settings, pool := bar.pool(size, settings)):
            verdicts.append(verdict)
            with bar.hidden(advance=1):
                _show(verdict)
    return sorted(verdicts, key=lambda verdict: tasks.index(verdict.task)), bool(pool.scope.stopped_by)


def _show(verdict: "SmokeResult") -> None:
    result, mark = verdict.result, ("FAIL", output.BAD) if verdict.failed else ("PASS", output.GOOD)
    output.say(f"{verdict.task.id} ({result.status}; {output.figures(result)})", *mark)
    for line in filter(None, (*verdict.failed, result.summary, result.artifacts) if verdict.failed else ()):
        output.say(f"     {line}")
