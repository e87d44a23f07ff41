"""Locks among the runs that share a desktop, in any process: first come, first served.

All claims are in one file, in the order in which they were made. A claim ends when it is released, when its lease
expires, or when its process ends, however that is.
"""

import contextlib
import math
import os
import time
import uuid
from collections.abc import Callable, Iterator
from typing import NamedTuple

import psutil
from filelock import FileLock
from pydantic import TypeAdapter

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder

LONGEST_WAIT_S = 30.0
_FILE_LOCK_S, _POLL_S = 5.0, 0.05
_CLOCK_SLACK_S = 2.0  # a process's start time is computed from the clock, which gets adjusted


class _Claim(NamedTuple):
    key: str
    owner: str
    pid: int
    started: float  # tells the process from a later one with its id
    expires: float | None = None

    def is_live(self) -> bool:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.started) < _CLOCK_SLACK_S
            return same and process.status() != psutil.STATUS_ZOMBIE and time.time() < (self.expires or math.inf)
        return False


_CLAIMS = TypeAdapter(list[_Claim])


class Claims:
    """One owner's claims. On a desktop with no name, which nobody else can reach, every claim succeeds at once."""

    def __init__(self, desktop_name: str, scope: CancelScope) -> None:
        self._path = own_folder() / "input" / f"{desktop_name}.claims" if desktop_name else None
        self._scope, self._owner = scope, uuid.uuid4().hex
        self._keys: set[str] = set()

    def take(self, key: str, what: str, wait_s: float | None = None) -> None:
        """Wait until earlier owners have released the key. `what` names it in the refusal."""
        wait_s = LONGEST_WAIT_S if wait_s is None else wait_s
        mine = first = self._new(key)

        def is_first() -> bool:
            nonlocal first
            with self._editing() as claims:
                if not any(claim.key == key and claim.owner == self._owner for claim in claims):
                    claims.append(mine)
                first = next(claim for claim in claims if claim.key == key)
            return first.owner == self._owner

        self._keys.add(key)
        try:
            if not self._scope.until(is_first, wait_s, _POLL_S):
                raise ActionError(
                    "Another mio-cua (process {pid}) is still using {what} after {seconds:g} s.",
                    "Let it end, or use --desktop virtual.",
                    pid=first.pid,
                    what=what,
                    seconds=wait_s,
                )
        except BaseException:
            self.release(lambda other: other == key)
            raise

    def share(self, key: str) -> None:
        """Make a claim that doesn't wait, and only informs others."""
        if key not in self._keys:
            with self._editing() as claims:
                claims.append(self._new(key))
            self._keys.add(key)

    def _new(self, key: str) -> _Claim:
        return _Claim(key, self._owner, os.getpid(), psutil.Process().create_time())

    @contextlib.contextmanager
    def holding(self, key: str, what: str, wait_s: float | None = None) -> Iterator[None]:
        self.take(key, what, wait_s)
        try:
            yield
        finally:
            self.release(lambda other: other == key)

    def of_others(self) -> set[str]:
        with self._editing() as claims:
            return {claim.key for claim in claims if claim.owner != self._owner}

    def lease(self, seconds: float | None) -> None:
        """Make our claims expire this long from now; with None, never. One that has expired stays lost."""
        if self._keys:
            expires = None if seconds is None else time.time() + seconds
            with self._editing() as claims:
                claims[:] = [c._replace(expires=expires) if c.owner == self._owner else c for c in claims]

    def release(self, which: Callable[[str], bool] = lambda key: True) -> None:
        if keys := set(filter(which, self._keys)):
            # It runs during cleanup, where a failure must not hide the cause. The next release tries again.
            with contextlib.suppress(ActionError):
                with self._editing() as claims:
                    claims[:] = [c for c in claims if not (c.owner == self._owner and c.key in keys)]
                self._keys -= keys

    @contextlib.contextmanager
    def _editing(self) -> Iterator[list[_Claim]]:
        """Yield the live claims, and store any changes to the list."""
        if not (path := self._path):
            yield []
            return
        try:
            with FileLock(path.with_suffix(".claims-lock"), timeout=_FILE_LOCK_S):
                stored = []
                with contextlib.suppress(FileNotFoundError, ValueError):  # a writer may have been killed
                    stored = _CLAIMS.validate_json(path.read_bytes())
                claims = [claim for claim in stored if claim.is_live()]
                yield claims
                if claims != stored:
                    path.write_bytes(_CLAIMS.dump_json(claims))
        except OSError as error:  # a lock timeout too
            raise ActionError("Can't write {path}: {why}.", path=path, why=error.strerror or error) from None
