"""Runs on a simulated desktop."""

from pathlib import Path

from support.process import ROOT

from mio_cua import Agent, AgentConfig, Call, ScriptedPlanner
from mio_cua.records.reader import Run

SCENARIOS = ROOT / "scenarios"


def written(name, text):
    (path := Path(name)).write_text(text, encoding="utf-8")
    return path


def play(scenario, task="", *turns, perceive=False, **settings):
    """By steps, or with `turns` under the rules of a model."""
    agent = Agent(AgentConfig(**settings), planner=ScriptedPlanner(turns) if turns else None)
    return agent.run(task, scenario=scenario, perceive=perceive)


def stored(result):
    return Run(Path(result.artifacts))


def call(tool, /, **args):
    return Call(tool=tool, args=args)


def by_id(tool, name, /, **args):
    """A turn that picks its node as a model does."""
    return lambda scene: call(tool, element_id=next(n.id for n in scene.nodes if name in n.names and n.actions), **args)


def done(*evidence):
    return call("done", summary="Done.", evidence=list(evidence))
