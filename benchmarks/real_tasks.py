"""mio-cua and a plain screenshot loop on the tasks of echo0715/OpenComputer, judged by that suite's own checks.

  real_tasks.py run CHECKOUT LIST --draw 20 --seed 1 --list
  real_tasks.py run CHECKOUT LIST [ID...] --agent pictures --base-url URL --model NAME --out DIR
  real_tasks.py shell CHECKOUT LIST ID --out DIR -- COMMAND...
  real_tasks.py report DIR

LIST has a line for each task that may be used, which ends in its id. The checkout's code is run, in a sandbox.
Besides the applications, Debian 12 needs: bubblewrap xdotool imagemagick ffmpeg playerctl libglib2.0-bin
gir1.2-atspi-2.0 python3-uno python3-gi python3-pil python3-chardet python3-websocket, and marionette_driver from
PyPI for /usr/bin/python3.
"""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # this source tree, whichever is installed

from opencomputer.report import report
from opencomputer.results import RunResult, append_result, read_results
from opencomputer.runner import run_job
from opencomputer.suite import SuiteTask, draw, load_tasks
from opencomputer.trial import AGENTS, CHECKS_FILE, VERDICTS, Job


def _path(text: str) -> Path:
    return Path(text).resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    run = modes.add_parser("run", help="let an agent do tasks")
    shell = modes.add_parser("shell", help="set a task up, run a command on its desktop, and print the checks")
    for mode in (run, shell):
        mode.add_argument("checkout", type=_path)
        mode.add_argument("task_list", type=_path)
        mode.add_argument("--out", type=_path, required=mode is shell)
    run.add_argument("ids", nargs="*")
    run.add_argument("--draw", type=int, metavar="N", help="draw so many tasks at random")
    run.add_argument("--seed", type=int, default=1)
    run.add_argument("--exclude", nargs="+", action="extend", default=[], help="ids not to draw, or files of them")
    run.add_argument("--list", action="store_true", help="only print the tasks")
    run.add_argument("--agent", choices=AGENTS, default="pictures")
    for name in ("--base-url", "--model", "--provider"):
        run.add_argument(name)
    run.add_argument("--api-key-env", default="OPENAI_API_KEY")
    shell.add_argument("ids", nargs=1)
    shell.add_argument("--share", type=_path, action="append", default=[], help="a path that the command may read")
    shell.add_argument("command", nargs="+")
    modes.add_parser("report", help="print the tables").add_argument("out", type=_path, nargs="+")
    return parser


def _chosen(options: argparse.Namespace) -> list[SuiteTask]:
    tasks = load_tasks(options.checkout, options.task_list)
    if unknown := set(options.ids) - set(tasks):
        raise ValueError(f"not in the list: {', '.join(sorted(unknown))}")
    if options.ids:
        return [tasks[name] for name in options.ids]
    if not options.draw:
        raise ValueError("name tasks, or give --draw")
    excluded = {word for item in options.exclude for word in ([item] if item in tasks else _words_in(Path(item)))}
    for task in tasks.values():
        if task.obstacle:
            print(f"unrunnable: {task.id}: {task.obstacle}", file=sys.stderr)
    left = [task for task in tasks.values() if task.id not in excluded and not task.obstacle]
    return draw(left, options.draw, options.seed)


def _words_in(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").split()


def _summary(result: RunResult) -> str:
    if not (judged := result.judged):
        return f"{result.task}: the harness broke down ({result.folder})"
    checks = f"{sum(judged.checks)} of {len(judged.checks)} checks"
    return f"{result.task}: {judged.outcome.status}, {checks}, {result.traffic.model_calls} calls ({result.folder})"


def _run(options: argparse.Namespace, tasks: list[SuiteTask]) -> None:
    for task in tasks:
        job = Job(task=task, agent=options.agent, model=options.model, provider=options.provider)
        result = run_job(job, options.out, [options.checkout], options.base_url, os.environ.get(options.api_key_env))
        append_result(options.out, result)
        print(_summary(result), flush=True)


def _shell(options: argparse.Namespace, task: SuiteTask) -> None:
    job = Job(task=task, agent="shell", command=options.command)
    result = run_job(job, options.out, [options.checkout, *options.share])
    if result.judged:
        for verdict in VERDICTS.validate_json(Path(result.folder, CHECKS_FILE).read_bytes()):
            found = "" if verdict.passed else f": {verdict.crash or verdict.answer}"[:200]
            print(f"{'pass' if verdict.passed else 'FAIL'} {verdict.check.description}{found}")
    print(_summary(result))


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.mode == "report":
        print(report([result for out in options.out for result in read_results(out)]))
        return
    try:
        tasks = _chosen(options)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if options.mode == "shell":
        _shell(options, tasks[0])
    elif options.list:
        print("\n".join(f"{task.app}\t{task.id}" for task in tasks))
    elif options.base_url and options.model and options.out:
        _run(options, tasks)
    else:
        parser.error("a run needs --base-url, --model and --out")


if __name__ == "__main__":
    main()
