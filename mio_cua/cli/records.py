"""mio-cua history and replay"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from mio_cua.cli import options, output
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr, truncate
from mio_cua.scene.text import scene_text

if TYPE_CHECKING:
    from mio_cua.records.reader import Run
    from mio_cua.records.report.timeline import TimelineItem

_TASK_CHARS = 70
_INDENT = " " * 5


def history(
    limit: Annotated[int, Option(metavar="N", min=0, help="How many to list; 0 for all.")] = 20,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """List the recorded runs, the newest first."""
    with output.reported(as_json):
        from mio_cua.records.history import run_folders

        artifact_dir = options.settings_from(config).artifact_dir
        folders = run_folders(artifact_dir)
        runs = [_summary(folder) for folder in folders[: limit or None]]
    if as_json:
        output.print_json({"runs": runs, "total": len(folders)})
        return
    for run in runs:
        task = " ".join((run["task"] or run["summary"]).split())
        task = truncate(task, _TASK_CHARS) if run["task"] else task
        figures = tr("{steps:3} steps {seconds:6.1f} s", steps=run["steps"], seconds=run["duration"])
        output.say_parts(f"{run['task_id']}  ", f"{run['status']:10}", f"{figures}  {task}")
    if not runs:
        output.say(tr("There are no runs in {path}.", path=artifact_dir), err=True)
    elif len(runs) < len(folders):
        output.say(tr("{count} more; --limit 0 lists all.", count=len(folders) - len(runs)), err=True)


def _summary(folder: Path) -> dict[str, Any]:
    from mio_cua.records.reader import Run

    try:
        return Run(folder).summary()
    except UsageError as error:
        empty = {"task_id": folder.name, "status": "UNREADABLE", "task": ""}
        return empty | {"summary": str(error), "steps": 0, "duration": 0}


def replay(
    run_id: options.RunId,
    full: Annotated[bool, Option("--full", help="Also print each decision, scene, output and trace.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with all of the run.")] = None,
    video: Annotated[Path | None, Option(metavar="FILE", help="Write a .gif or .mp4.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Show a recorded run. Nothing is done on the desktop."""
    with output.reported(as_json):
        from mio_cua.records.history import find_run
        from mio_cua.records.report.page import write_page
        from mio_cua.records.report.video import write_video

        run = find_run(options.settings_from(config).artifact_dir, run_id)
        for path, write in ((video, write_video), (html, write_page)):
            if path:
                write(run, path)
                output.say(tr("Wrote {path}", path=path), err=as_json)
        if as_json:
            output.print_json(run.summary() | {"events": [event.model_dump(mode="json") for event in run.events]})
        elif full or not (html or video):
            _print_run(run, full)


def _print_run(run: "Run", full: bool) -> None:
    from mio_cua.records.report.timeline import timeline

    output.say(run.task, tr("Task:"))
    for item in timeline(run):
        if full:
            _print_decision(run, item)
        step = item.step
        if step and step.receipt:
            output.show_receipt(step.number, step.receipt, whole=full)
        elif step or full or item.effect in ("refused", "note"):
            detail = f": {item.detail}".replace("\n", "\\n") if item.detail else ""
            output.say_parts(f"{step.number if step else '':3}  {item.action}  ", item.effect, detail)
    if run.header.result:
        output.show_result(run.header.result.model_copy(update={"artifacts": str(run.folder)}))
    else:
        where = tr("Run {id}, recorded in {path}", id=run.header.task_id, path=run.folder)
        output.say_parts("", run.status, f" {where}")


def _print_decision(run: "Run", item: "TimelineItem") -> None:
    from mio_cua.engine.calls import call_as_json

    decided, scene = item.decided, run.scene(item.before)
    if decided and not item.starts_decision:
        return
    lines = [(decided and decided.scene_text) or (scene_text(scene, None) if scene else "")]
    if decided:
        lines += [decided.said, *(f"{tr('Note:')} {note}" for note in decided.notes)]
        lines += map(call_as_json, decided.calls)
        if (usage := decided.usage).model_calls:
            tokens = f"{tr('Tokens, in and out')}: {usage.input_tokens} / {usage.output_tokens}"
            lines.append(f"{tokens} ({decided.duration_ms / 1000:.1f} s)")
    output.say("\n" + "\n".join(f"{_INDENT}| {line}" for line in "\n".join(filter(None, lines)).split("\n")))
