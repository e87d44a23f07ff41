"""The real executor, driver and checks on a one-screen scenario, with devices that only note what they are sent."""

import contextlib
from pathlib import Path
from unittest.mock import MagicMock

from mio_cua import AgentConfig, Call, Session
from mio_cua.engine.executor import ActionRunner
from mio_cua.engine.locator import Locator
from mio_cua.simulation.environment import Simulation
from mio_cua.simulation.format import Scenario
from mio_cua.tools.catalog import BUILT_IN


def element(id_, role, text, top, **fields):
    return {"id": id_, "role": role, "text": text, "bbox": [10, top, 100, 20], "source": "tree", **fields}


class Engine:
    def __init__(self, *elements, answer=False, **settings):
        config = AgentConfig(desktop="current", **settings)
        scenario = Scenario.model_validate({"active_window": "Form", "bbox": [0, 0, 400, 300], "elements": elements})
        environment = Simulation(scenario, Path("scenario.yaml"), config, BUILT_IN, perceives=False)
        self.questions = []
        self.session = Session(
            config, environment=environment, confirm=lambda question: self.questions.append(question) or answer
        )
        self.session.start()
        self.session.start_record({}, "session")
        self.session.executor.runner = ActionRunner()
        self.runtime, self.desktop = self.session.runtime, self.session.runtime.desktop
        self.pointer = self.desktop.pointer = MagicMock(left_at=None, **{"position.return_value": (0, 0)})
        self.pointer.yielding = contextlib.nullcontext
        self.keyboard = self.desktop.keyboard = MagicMock()
        self.desktop.activate = MagicMock()
        self.scene = self.runtime.observer.refresh()

    def call(self, tool, shown=None, **args):
        return self.session.perform(Call(tool=tool, args=args), Locator(shown)).receipt

    def clicks(self):
        return [call.args[1] for call in self.pointer.click.call_args_list]
