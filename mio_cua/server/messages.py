"""A call on its way to the desktop, and its reply."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Literal

from mio_cua.engine.calls import Receipt
from mio_cua.vision.images import Image

ReplyStatus = Literal["ok", "undelivered", "wrong", "unknown", "busy", "stopped"]


@dataclass
class Reply:
    status: ReplyStatus
    texts: list[str]
    images: list[Image] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)


@dataclass(eq=False)
class Request:
    name: str
    args: dict[str, Any]
    progress: Callable[[str], None] = lambda text: None
    ask: Callable[[str], Future[bool | None]] | None = None  # the person, through the client; None if that failed
    cancelled: threading.Event = field(default_factory=threading.Event)
    client: str = ""  # its session, where the transport has one
