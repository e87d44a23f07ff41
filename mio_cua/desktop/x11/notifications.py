"""A notification, through the service that the person's desktop runs."""

import asyncio
import html
from collections.abc import Mapping

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from mio_cua.desktop.x11.bus import session_address

_SERVICE = "org.freedesktop.Notifications"
_TIMEOUT_S = 3


def notify(env: Mapping[str, str], title: str, message: str) -> bool:
    async def send() -> bool:
        bus = await MessageBus(session_address(env)).connect()
        body = ["mio-cua", 0, "", title, html.escape(message, quote=False), [], {}, -1]  # the body is markup
        try:
            path = "/" + _SERVICE.replace(".", "/")
            reply = await bus.call(Message(_SERVICE, path, _SERVICE, "Notify", signature="susssasa{sv}i", body=body))
            return bool(reply and reply.message_type != MessageType.ERROR)
        finally:
            bus.disconnect()

    try:
        return asyncio.run(asyncio.wait_for(send(), _TIMEOUT_S))
    except (OSError, EOFError, DBusFastError):
        return False
