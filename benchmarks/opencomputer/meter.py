"""The proxy through which every agent reaches the endpoint. It counts what is sent, and the model's time."""

import contextlib
import json
import socket
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from opencomputer.results import Traffic

ANSWER_TIMEOUT_S = 1860  # half an hour for the model, and time for the endpoint to say that it has run out


def count_request(body: dict[str, Any], traffic: Traffic) -> None:
    """Add a request's messages, tool calls and schemas as characters, and its images apart."""
    schemas = [body[key] for key in ("tools", "response_format") if body.get(key)]
    texts = [json.dumps(schema, ensure_ascii=False, separators=(",", ":")) for schema in schemas]
    for message in body["messages"]:
        content = message.get("content") or ""
        parts = [{"text": content}] if isinstance(content, str) else content
        texts += [part.get("text", "") for part in parts]
        texts += [call["function"][key] for call in message.get("tool_calls") or () for key in ("name", "arguments")]
        traffic.images += sum("image_url" in part for part in parts)
    traffic.characters += sum(map(len, texts))
    traffic.model_calls += 1


def _forward(url: str, body: bytes, key: str | None) -> tuple[int, str, bytes]:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        reply = urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=ANSWER_TIMEOUT_S)
    except urllib.error.HTTPError as error:
        reply = error
    except OSError as error:
        return 502, "text/plain", str(error).encode()
    with reply:
        return reply.status, reply.headers.get_content_type(), reply.read()


@contextlib.contextmanager
def metering(listener: socket.socket, base_url: str, key: str | None) -> Iterator[Traffic]:
    """Serve a socket that listens inside the sandbox. The key is added here, so it never enters the sandbox."""
    traffic = Traffic()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            count_request(json.loads(body), traffic)
            start = time.monotonic()
            status, kind, answer = _forward(base_url.rstrip("/") + self.path, body, key)
            traffic.model_s += time.monotonic() - start
            self.send_response_only(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)

    with ThreadingHTTPServer(listener.getsockname(), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield traffic
        finally:
            server.shutdown()
