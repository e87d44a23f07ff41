"""One blocking D-Bus call on a connection of its own. It takes no Waiter, so it also works after a stop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

_TIMEOUT_S = 3


def dbus_call(address: str, message: Message) -> list[Any] | None:
    """Returns the body of the reply; None for an error, a missing bus or a timeout."""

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
