"""mio-cua smoke"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from mio_cua.cli import options, output
from mio_cua.core.messages import tr
from mio_cua.core.writing import write_file

if TYPE_CHECKING:
    from mio_cua.config.settings import Settings
    from mio_cua.runners.smoke import SmokeResult
    from mio_cua.runners.smoke_format import SmokeTask


def smoke(
    context: Context,
    paths: Annotated[list[Path] | None, Argument(help="Files or folders; else ./smoke, or the built-in tasks.")] = None,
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
    verbose: options.Verbose = False,
) -> None:
    """Run tasks on real applications in a virtual desktop, and judge them by their checks."""
    with output.reported():
        from mio_cua.cli.progress import local_worker_count
        from mio_cua.runners import smoke as runner

        settings = options.settings_of(context.params)
        tasks = runner.load_tasks(paths or [], only.replace(",", " ").split(), settings)
        size = local_worker_count(workers or 1, desktop == "current")
        results, stopped = _run(tasks, settings, size, desktop == "current")
        if junit:
            write_file(junit, runner.junit(results))
    failed = sum(bool(each.failed) for each in results)
    output.say(tr("{passed} passed, {failed} failed", passed=len(results) - failed, failed=failed))
    raise Exit(3 if stopped else int(failed > 0))


def _run(tasks: list["SmokeTask"], settings: "Settings", size: int, current: bool) -> tuple[list["SmokeResult"], bool]:
    """Run the tasks, with `size` workers. Return their results, and whether the person stopped them."""
    from mio_cua.cli.progress import Bar
    from mio_cua.runners.smoke import run_in_pool, run_smoke

    results: list[SmokeResult] = []
    if size == 1:
        for task in tasks:
            output.say(f"{task.id}: {task.title}", err=True)
            results.append(each := run_smoke(task, settings, listener=output.show_event, on_current=current))
            _show(each)
            if each.stopped:
                break
        return results, results[-1].stopped
    with contextlib.closing(Bar(len(tasks))) as bar:
        for each in run_in_pool(tasks, settings, pool := bar.pool(size, settings)):
            results.append(each)
            with bar.hidden(advance=1):
                _show(each)
    return sorted(results, key=lambda each: tasks.index(each.task)), bool(pool.scope.stopped_by)


def _show(each: "SmokeResult") -> None:
    result, mark = each.result, ("FAIL", output.BAD) if each.failed else ("PASS", output.GOOD)
    output.say(f"{each.task.id} ({result.status}; {output.figures(result)})", *mark)
    for line in filter(None, (*each.failed, result.summary, result.artifacts) if each.failed else ()):
        output.say(f"     {line}")
