"""The program inside the sandbox: it sets a task up, lets one agent work, and judges."""

import socket
import subprocess
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from mio_cua import Acted, Agent, AgentConfig, Task
from opencomputer.checks import Verdict, judge
from opencomputer.meter import ANSWER_TIMEOUT_S
from opencomputer.results import AgentOutcome, Judged
from opencomputer.screenshot_loop import MAX_TURNS, run_screenshot_loop
from opencomputer.stage import Stage, screenshot, staged
from opencomputer.suite import SuiteTask

AGENTS = ("pictures", "text", "screenshots")
JOB_FILE, JUDGED_FILE, CHECKS_FILE = "job.json", "judged.json", "checks.json"
VERDICTS = TypeAdapter(list[Verdict])
_BEFORE_JUDGING_S = 3  # the suite's own pause, in which applications write their files


class Job(BaseModel):
    task: SuiteTask
    agent: str
    model: str = ""
    provider: str | None = None
    command: list[str] = []  # what the agent "shell" runs


def _run_mio_cua(job: Job, base_url: str, stage: Stage, folder: Path) -> AgentOutcome:
    counts: Counter[str] = Counter()

    def count_effect(event: object) -> None:
        if isinstance(event, Acted):
            counts[event.receipt.effect] += 1

    def allow(question: str) -> bool:
        print(f"allowed: {question}")
        counts["questions"] += 1
        return True

    config = AgentConfig(
        provider=job.provider,
        base_url=base_url,
        model=job.model,
        images=job.agent == "pictures",
        request_timeout_s=ANSWER_TIMEOUT_S,
        task_timeout_s=ANSWER_TIMEOUT_S * MAX_TURNS,
        artifact_dir=folder / "record",
    )
    window = stage.main_window()
    task = Task(instruction=job.task.instruction, window=window.title if window else None)
    result = Agent(config, on_event=count_effect, confirm=allow).run(task)
    return AgentOutcome(
        status=result.status,
        summary=result.summary,
        actions=result.steps,
        failed_steps=counts["failed"],
        refused_steps=counts["refused"],
        questions=counts["questions"],
    )


def _run_agent(job: Job, base_url: str, stage: Stage, folder: Path) -> AgentOutcome:
    if job.agent == "shell":
        return AgentOutcome(status="FAIL" if subprocess.run(job.command, check=False).returncode else "SUCCESS")
    try:
        if job.agent == "screenshots":
            return run_screenshot_loop(base_url, job.model, job.task.instruction)
        return _run_mio_cua(job, base_url, stage, folder)
    except Exception as error:  # an agent that crashes is judged like any other
        traceback.print_exc()
        return AgentOutcome(status="CRASHED", summary=repr(error))


def _hand_over_listener(channel_fd: int) -> str:
    """Listen on the sandbox's loopback, and pass the socket to the proxy outside. Return its URL."""
    with socket.socket(fileno=channel_fd) as channel, socket.create_server(("127.0.0.1", 0)) as listener:
        socket.send_fds(channel, [b"."], [listener.fileno()])
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def main(folder: Path, channel_fd: int) -> None:
    job, begun = Job.model_validate_json((folder / JOB_FILE).read_bytes()), time.monotonic()
    base_url = _hand_over_listener(channel_fd)
    with staged(job.task, folder / "application.log") as stage:
        (folder / "start.png").write_bytes(screenshot())
        start = time.monotonic()
        outcome = _run_agent(job, base_url, stage, folder)
        outcome.seconds = time.monotonic() - start
        (folder / "final.png").write_bytes(screenshot())
        if stage.app.saved_for_judging:
            stage.save()
        time.sleep(_BEFORE_JUDGING_S)
        verdicts = [judge(job.task.verifier, check) for check in job.task.checks]
        (folder / CHECKS_FILE).write_bytes(VERDICTS.dump_json(verdicts, indent=1, exclude_none=True))
        judged = Judged(outcome=outcome, checks=[verdict.passed for verdict in verdicts], setup_s=start - begun)
        (folder / JUDGED_FILE).write_text(judged.model_dump_json(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
