"""Shows a notification through the desktop's own service."""

import html
from collections.abc import Mapping

from dbus_fast import Message

from mio_cua.desktop.linux.dbus_call import dbus_call, session_address

_SERVICE = "org.freedesktop.Notifications"


def notify(env: Mapping[str, str], title: str, message: str) -> bool:
    body = ["mio-cua", 0, "", title, html.escape(message, quote=False), [], {}, -1]  # the body is markup
    call = Message(_SERVICE, "/" + _SERVICE.replace(".", "/"), _SERVICE, "Notify", signature="susssasa{sv}i", body=body)
    return dbus_call(session_address(env), call) is not None
