"""Makes one blocking D-Bus call on a new connection. It takes no CancelScope, so it works after a stop."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

_TIMEOUT_S = 3


def session_address(env: Mapping[str, str]) -> str:
    return env.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path={env.get('XDG_RUNTIME_DIR')}/bus"


def dbus_call(address: str, message: Message) -> list[Any] | None:
    """Return the reply's body, or None on an error, a missing bus or a timeout."""

    async def send() -> list[Any] | None:
        bus = MessageBus(address)
        try:
            reply = await (await bus.connect()).call(message)
            return reply.body if reply and reply.message_type != MessageType.ERROR else None
        finally:
            bus.disconnect()

    with ThreadPoolExecutor(1) as thread:  # the caller's own thread may be running an event loop
        try:
            return thread.submit(asyncio.run, asyncio.wait_for(send(), _TIMEOUT_S)).result()
        except (OSError, EOFError, DBusFastError):
            return None
