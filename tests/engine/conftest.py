import contextlib

import pytest
from support.engine import Engine


@pytest.fixture
def engine():
    with contextlib.ExitStack() as exits:

        def start(*elements, **settings):
            made = Engine(*elements, **settings)
            exits.callback(made.session.close)
            return made

        yield start
