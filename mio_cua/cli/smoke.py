"""mio-cua smoke"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mio_cua.cli import options, output
from mio_cua.settings.messages import tr


def smoke(
    paths: Annotated[
        list[Path] | None, Argument(help="Task files or folders; else ./smoke, or the built-in tasks.")
    ] = None,
    only: Annotated[str, Option(metavar="A,B", help="Run the tasks with these ids.")] = "",
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write a JUnit XML report.")] = None,
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    max_steps: options.MaxSteps = None,
    timeout: options.Timeout = None,
    no_tree: options.NoTree = False,
    desktop: options.DesktopKind = None,
    input_: options.InputKind = None,
) -> None:
    """Run tasks on real applications in a virtual desktop, and judge them by their checks."""
    with output.reported():
        from mio_cua.runners import smoke as runner
        from mio_cua.settings.userfiles import write_file

        settings = options.settings_from(
            config,
            provider=provider,
            model=model,
            base_url=base_url,
            max_steps=max_steps,
            task_timeout_s=timeout,
            no_tree=no_tree,
            input=input_,
        )
        tasks = runner.load_tasks(paths or [], only.replace(",", " ").split(), settings)
        verdicts: list[runner.Verdict] = []
        for task in tasks:
            output.say(f"{task.id}: {task.title}", err=True)
            verdicts.append(verdict := runner.run_smoke(task, settings, output.show_event, desktop == "current"))
            mark = ("FAIL", output.BAD) if verdict.failed else ("PASS", output.GOOD)
            output.say(f"{task.id} ({verdict.result.status}; {output.figures(verdict.result)})", *mark)
            for line in (
                (*verdict.failed, verdict.result.summary, str(verdict.result.artifacts)) if verdict.failed else ()
            ):
                output.say(f"     {line}")
            if verdict.stopped:
                break
        if junit:
            write_file(junit, runner.junit(verdicts))
    failed = sum(bool(verdict.failed) for verdict in verdicts)
    output.say(tr("{passed} passed, {failed} failed", passed=len(verdicts) - failed, failed=failed))
    raise Exit(3 if verdicts[-1].stopped else int(failed > 0))
