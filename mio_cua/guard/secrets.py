"""Values that may be typed but never shown, sent or stored."""

import os
from collections.abc import Iterable

from mio_cua.core.errors import UsageError


def read_secrets(names: Iterable[str]) -> dict[str, str]:
    for name in names:
        if not os.environ.get(name):
            # The name is not repeated: NAME=VALUE is an easy slip.
            raise UsageError("A secret's environment variable is not set.", "Give the name of a variable, not a value.")
    return {name: os.environ[name] for name in names}
