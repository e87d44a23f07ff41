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
    from mio_cua.session.session import Session as Session
    from mio_cua.session.verbs import NotDelivered as NotDelivered

# Loaded on first use, so that the command line starts quickly.
_EXPORTS = {
    "config.settings": ("AgentConfig",),
    "core.errors": ("MioError", "Stopped", "UsageError"),
    "engine.calls": ("Call", "Receipt"),
    "planners.scripted": ("ScriptedPlanner",),
    "records.format": ("Result",),
    "runners.agent": ("Agent",),
    "scene.graph": ("Node", "Scene"),
    "session.events": ("Acted", "Notice", "Observed", "Task"),
    "session.session": ("Session",),
    "session.verbs": ("NotDelivered",),
}
__all__ = [name for names in _EXPORTS.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
