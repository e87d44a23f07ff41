"""The channel between agents and a browser's native host. Only the user can read its address and key."""

import contextlib
import json
import os
import secrets
from collections.abc import Iterator
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any, Protocol

import psutil

from mio_cua.core.folders import own_folder
from mio_cua.core.writing import atomic_writer


class Channel(Protocol):
    def send_bytes(self, data: bytes, /) -> None: ...
    def recv_bytes(self) -> bytes: ...
    def poll(self, timeout: float, /) -> bool: ...
    def close(self) -> None: ...


def browser_folder() -> Path:
    return own_folder() / "browser"


@contextlib.contextmanager
def listening(browser: int) -> Iterator[Listener]:
    """Listen on a socket in a private folder, or on a named pipe. Both ends must prove that they have the key."""
    key, file = secrets.token_bytes(32), browser_folder() / f"host-{os.getpid()}.json"
    for old in browser_folder().glob("host-*.json"):
        if not psutil.pid_exists(int(old.stem.removeprefix("host-"))):
            old.unlink(missing_ok=True)
    listener = Listener(authkey=key)
    try:
        with atomic_writer(file, mode=0o600) as draft:
            draft.write(json.dumps({"address": listener.address, "key": key.hex(), "browser": browser}).encode())
        yield listener
    finally:
        file.unlink(missing_ok=True)


def host_files() -> list[Path]:
    return sorted(browser_folder().glob("host-*.json"))


def connect(file: Path) -> tuple[Channel, int] | None:
    """Return the channel and the browser's process id, or None if that host has ended."""
    try:
        facts: dict[str, Any] = json.loads(file.read_bytes())
        return Client(facts["address"], authkey=bytes.fromhex(facts["key"])), facts["browser"]
    except (OSError, EOFError, ValueError, KeyError, AuthenticationError):
        return None
