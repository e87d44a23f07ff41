"""Say what you want done, and it operates your desktop applications."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mio_cua.config.settings import AgentConfig as AgentConfig
    from mio_cua.core.errors import MioError as MioError
    from mio_cua.core.errors import Stopped as Stopped
    from mio_cua.core.errors import UsageError as UsageError
    from mio_cua.engine.calls import Call as Call
    from mio_cua.engine.calls import Receipt as Receipt
    from mio_cua.planners.scripted import ScriptedPlanner as ScriptedPlanner
    from mio_cua.records.format import Result as Result
    from mio_cua.runners.agent import Agent as Agent
    from mio_cua.scene.graph import Node as Node
    from mio_cua.scene.graph import Scene as Scene
    from mio_cua.session.events import Acted as Acted
    from mio_cua.session.events import Notice as Notice
    from mio_cua.session.events import Observed as Observed
    from mio_cua.session.events import Task as Task
    from mio_cua.session.verbs import NotDelivered as NotDelivered
    from mio_cua.session.verbs import Session as Session

# Loaded on first use, so that the command line starts quickly.
_EXPORTS = {
    "agent.agent": ("Agent",),
    "agent.session": ("NotDelivered", "Session"),
    "agent.task": ("Acted", "Notice", "Observed", "Task"),
    "formats.actions": ("Call", "Receipt"),
    "formats.run": ("Result",),
    "planners.scripted": ("ScriptedPlanner",),
    "scene.graph": ("Node", "Scene"),
    "settings.config": ("AgentConfig",),
    "settings.errors": ("MioError", "Stopped", "UsageError"),
}
__all__ = [name for names in _EXPORTS.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
