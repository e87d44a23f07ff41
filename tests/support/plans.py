"""Runs steps as one plan, the way that a model's reply runs, and checks the shortcuts that looks take."""

import contextlib

from mio_cua import Agent, AgentConfig, ScriptedPlanner, Task
from mio_cua.desktop.linux.atspi.tree import Accessibility
from mio_cua.desktop.linux.x11.capture import CompositeCapture
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.perception.tree_cache import TreeCache
from mio_cua.perception.window_reader import WindowReader
from mio_cua.steps.parser import parse_steps


def run_plan(rig, monkeypatch, steps, secrets=()):
    """Returns the receipts, and the run's result."""
    rig.as_users_desktop(monkeypatch)
    calls = parse_steps(steps, secrets) if isinstance(steps, str) else steps
    planner = ScriptedPlanner([calls])
    agent = Agent(AgentConfig(desktop="current"), planner=planner, confirm=lambda question: rig.answer)
    result = agent.run(Task(instruction="Edit", secrets=list(secrets)))
    return planner.receipts[: len(calls)], result


def unread(receipts):
    return ["the window is not read" in " ".join(event.message for event in receipt.trace) for receipt in receipts]


def agrees_with_a_whole_read(rig):
    """Compares the observation, as it has been kept up to date, with that of a reader that knows nothing yet."""

    def facts(scene):
        return sorted((n.box, n.role, n.text, n.value or "", sorted(n.states)) for n in scene.nodes if n.in_tree)

    with contextlib.closing(Accessibility(rig.desktop.env, rig.runtime.scope)) as tree:
        reader = WindowReader(rig.desktop, rig.runtime.scope, rig.session.source, rig.runtime.redactor)
        reader.trees = TreeCache(tree, rig.desktop.answers)
        kept, whole = rig.runtime.observer.before_input(), reader.observe(rig.runtime.target_window.id)
    capture = CompositeCapture(rig.x, Windows(rig.x, rig.runtime.scope))
    pairs = zip(whole.capture.surfaces, whole.capture.frames, strict=True)
    return facts(kept) == facts(whole.scene) and all(capture.of(window).same_as(frame) for window, frame in pairs)
