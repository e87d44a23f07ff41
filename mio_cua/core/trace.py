"""Records what the engine did in one action, in order. Each event also goes to `logging`."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Literal

from pydantic import BaseModel

Phase = Literal["resolve", "check", "route", "point", "send", "wait", "result"]
_MAX_EVENTS = 120
_log = logging.getLogger("mio_cua.trace")


class TraceEvent(BaseModel):
    at_ms: float  # since the action started
    phase: Phase
    message: str
    point: tuple[int, int] | None = None  # in screen pixels


class Trace:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self.events: list[TraceEvent] = []
        self.timings_ms: dict[str, float] = {}
        self._redact = redact
        self._since_input: set[str] = set()
        self._start = time.perf_counter()

    def add(self, phase: Phase, message: str, point: tuple[int, int] | None) -> None:
        """Add an event, unless a retry repeats it with no input in between. A long trace keeps its start and end."""
        message = self._redact(message)
        if phase == "send":
            self._since_input.clear()
        elif message in self._since_input:
            return
        self._since_input.add(message)
        at_ms = round((time.perf_counter() - self._start) * 1000, 1)
        self.events.append(TraceEvent(at_ms=at_ms, phase=phase, message=message, point=point))
        _log.debug("%s: %s", phase, message)
        if len(self.events) > _MAX_EVENTS:
            del self.events[_MAX_EVENTS // 2]
            self.events[_MAX_EVENTS // 2].message = "(events left out)"


_current: ContextVar[Trace | None] = ContextVar("trace", default=None)


@contextlib.contextmanager
def tracing(redact: Callable[[str], str]) -> Iterator[Trace]:
    """Collect the events and timings of this thread in a new trace."""
    token = _current.set(trace := Trace(redact))
    try:
        yield trace
    finally:
        _current.reset(token)


def note(phase: Phase, message: str, point: tuple[int, int] | None = None) -> None:
    """Add an event to the trace of the running action, if there is one. Never pass text that is to be typed."""
    if trace := _current.get():
        trace.add(phase, message, point)


@contextlib.contextmanager
def timed(name: str, timings_ms: dict[str, float] | None = None) -> Iterator[None]:
    """Add the block's duration to the given timings, or else to those of the running action."""
    if timings_ms is None:
        timings_ms = trace.timings_ms if (trace := _current.get()) else {}
    start = time.perf_counter()
    try:
        yield
    finally:
        timings_ms[name] = round(timings_ms.get(name, 0) + (time.perf_counter() - start) * 1000, 1)
