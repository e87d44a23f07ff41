"""The native messaging host, which the browser starts. It relays between the extension and any number of agents."""

import contextlib
import itertools
import json
import struct
import sys
import threading
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener
from typing import Any

import psutil

from mio_cua.desktop.browser.channel import Channel, listening
from mio_cua.desktop.common.processes import program_name

MAX_TO_BROWSER = 1 << 20  # a longer message would make the browser close the port
_LENGTH = struct.Struct("=I")
_LAUNCHERS = ("cmd", "python", "mio-cua")


class _Relay:
    def __init__(self) -> None:
        self._clients: dict[int, Channel] = {}
        self._to_browser, self._to_clients = threading.Lock(), threading.Lock()

    def accept(self, listener: Listener) -> None:
        for number in itertools.count(1):
            with contextlib.suppress(AuthenticationError, EOFError, ConnectionError):
                self._clients[number] = listener.accept()
                threading.Thread(target=self._serve_client, args=(number,), daemon=True).start()

    def _serve_client(self, number: int) -> None:
        with contextlib.suppress(EOFError, OSError, ValueError):
            while True:
                self._send_to_browser(json.loads(self._clients[number].recv_bytes()) | {"client": number})
        with self._to_clients:
            self._clients.pop(number).close()
        self._send_to_browser({"client": number, "op": "release"})

    def _send_to_browser(self, message: dict[str, Any]) -> None:
        if len(data := json.dumps(message).encode()) > MAX_TO_BROWSER:
            error = {"client": message["client"], "id": message.get("id"), "error": "too large"}
            self._send_to_clients(json.dumps(error).encode())
            return
        with self._to_browser:
            sys.stdout.buffer.write(_LENGTH.pack(len(data)) + data)
            sys.stdout.buffer.flush()

    def _send_to_clients(self, data: bytes) -> None:
        recipient = json.loads(data).get("client")
        with self._to_clients:
            for number, client in list(self._clients.items()):
                if recipient in (None, number):
                    with contextlib.suppress(OSError):
                        client.send_bytes(data)

    def run(self) -> None:
        while len(header := sys.stdin.buffer.read(_LENGTH.size)) == _LENGTH.size:
            self._send_to_clients(sys.stdin.buffer.read(*_LENGTH.unpack(header)))


def main() -> None:
    parents = (parent.pid for parent in psutil.Process().parents())
    with listening(next((pid for pid in parents if not program_name(pid).startswith(_LAUNCHERS)), 0)) as listener:
        relay = _Relay()
        threading.Thread(target=relay.accept, args=(listener,), daemon=True).start()
        relay.run()


if __name__ == "__main__":
    main()
