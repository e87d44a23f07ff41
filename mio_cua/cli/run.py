"""mio-cua run"""

from typing import Annotated

from typer import Argument, Exit, Option

from mio_cua.cli import options, output
from mio_cua.settings.errors import UsageError


def run(
    task: Annotated[list[str], Argument(help="What you want done, in your own words or as plain steps.")],
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    max_steps: options.MaxSteps = None,
    timeout: options.Timeout = None,
    desktop: options.DesktopKind = None,
    input_: options.InputKind = None,
    window: options.WindowTitle = None,
    expect: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Text that the screen must show at the end.")
    ] = None,
    var: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A value for ${NAME}.")] = None,
    secret: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An environment variable that ${NAME} types, unseen by the model."),
    ] = None,
    no_tree: options.NoTree = False,
    yes: Annotated[bool, Option("--yes", help="Allow risky actions without asking.")] = False,
    as_json: options.Json = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan, and do nothing.")] = False,
) -> None:
    """Do a task on the desktop. F9 or Ctrl+C stops it."""
    with output.reported(as_json):
        from mio_cua.agent.agent import Agent
        from mio_cua.agent.task import Task
        from mio_cua.formats.run import EXIT_STATUS

        settings = options.settings_from(
            config,
            provider=provider,
            model=model,
            base_url=base_url,
            max_steps=max_steps,
            task_timeout_s=timeout,
            desktop=desktop,
            input=input_,
            no_tree=no_tree,
            confirm_off=yes or None,
        )
        wanted = Task(
            instruction=" ".join(task),
            variables=_variables(var or []),
            secrets=secret or [],
            expect=expect or [],
            window=window,
        )
        result = Agent(settings, on_event=output.show_event).run(wanted, dry_run=dry_run)
    if as_json:
        output.print_json(result.model_dump(mode="json"))
    else:
        output.show_result(result)
    raise Exit(EXIT_STATUS[result.status])


def _variables(pairs: list[str]) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(equals and name.isidentifier() for name, equals, _ in parts):
        raise UsageError("--var takes NAME=VALUE.")
    return {name: value for name, _, value in parts}
