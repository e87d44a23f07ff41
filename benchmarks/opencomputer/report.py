"""Turns results into Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from opencomputer.results import AgentOutcome, RunResult, Traffic

_COLUMNS = (
    *("agent", "finished", "false successes", "false failures", "model calls", "actions", "failed steps"),
    *("characters per task", "images", "seconds apart from the model's"),
)


@dataclass(frozen=True)
class _Run:
    finished: bool
    outcome: AgentOutcome
    traffic: Traffic

    @property
    def claimed(self) -> bool:
        return self.outcome.status == "SUCCESS"

    @property
    def own_s(self) -> float:
        return self.outcome.seconds - self.traffic.model_s

    def __str__(self) -> str:
        end = "finished" if self.finished else "not finished"
        if self.claimed != self.finished:
            end = "**false success**" if self.claimed else "**false failure**"
        calls, characters = self.traffic.model_calls, self.traffic.characters
        return f"{end}, {calls} / {self.outcome.actions} / {characters:,} / {self.own_s:.0f}"


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (columns, ["---"] * len(columns), *rows))


def _totals(runs: Sequence[_Run]) -> list[object]:
    return [
        f"{sum(run.finished for run in runs)} of {len(runs)}",
        sum(run.claimed and not run.finished for run in runs),
        sum(run.finished and not run.claimed for run in runs),
        sum(run.traffic.model_calls for run in runs),
        sum(run.outcome.actions for run in runs),
        sum(run.outcome.failed_steps for run in runs),
        f"{sum(run.traffic.characters for run in runs) / len(runs):,.0f}",
        sum(run.traffic.images for run in runs),
        f"{sum(run.own_s for run in runs):,.0f}",
    ]


def report(results: Sequence[RunResult]) -> str:
    """Return the totals of each agent, and a row for each task. Of repeated runs the last counts, and it says so."""
    runs: dict[str, dict[str, _Run]] = {}
    for result in results:
        if judged := result.judged:
            runs.setdefault(result.agent, {})[result.task] = _Run(all(judged.checks), judged.outcome, result.traffic)
    agents, tasks = sorted(runs), sorted({result.task for result in results})
    parts = [
        _table(_COLUMNS, ([agent, *_totals(list(runs[agent].values()))] for agent in agents)),
        "Model calls / actions / characters / seconds apart from the model's:",
        _table(["task", *agents], ([task, *(runs[agent].get(task, "") for agent in agents)] for task in tasks)),
    ]
    broken = sum(not result.judged for result in results)
    if (repeated := len(results) - broken - sum(map(len, runs.values()))) or broken:
        parts.append(
            f"Left out: {repeated} runs that were repeated later, and {broken} in which the harness broke down."
        )
    return "\n\n".join(parts)
