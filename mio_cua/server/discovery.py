"""How `mio-cua call` finds the user's running server: a file that only they can read."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import NamedTuple

import psutil

from mio_cua.core.folders import own_folder
from mio_cua.core.messages import language
from mio_cua.core.writing import write_errors_reported


class Address(NamedTuple):
    port: int
    token: str
    pid: int
    language: str = "auto"

    def is_listening(self) -> bool:
        """Return whether our server has the port. After a crash it may be another's, which must not get the token."""
        with contextlib.suppress(psutil.Error, TypeError, ValueError):
            process = psutil.Process(self.pid)
            ports = [c.laddr.port for c in process.net_connections("tcp4") if c.status == psutil.CONN_LISTEN]
            return self.port in ports and process.username() == psutil.Process().username()
        return False


@contextlib.contextmanager
def announced(port: int, token: str) -> Iterator[None]:
    file = own_folder() / "servers" / f"{port}.json"
    with write_errors_reported(file):
        own_folder().mkdir(0o700, parents=True, exist_ok=True)
        file.parent.mkdir(0o700, exist_ok=True)
        file.touch(0o600)
        file.write_text(json.dumps(Address(port, token, os.getpid(), language())._asdict()))
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def running_server() -> Address | None:
    """Return the running server that was started last."""
    found = []
    for file in own_folder().glob("servers/*.json"):
        with contextlib.suppress(OSError, ValueError, TypeError):
            found.append((file.stat().st_mtime, Address(**json.loads(file.read_bytes()))))
    return next((address for _, address in sorted(found, key=lambda pair: -pair[0]) if address.is_listening()), None)
