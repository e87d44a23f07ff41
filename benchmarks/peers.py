"""What mio-cua is compared with: rapidocr with its stock settings, and cua-driver."""

import json
import os
from collections.abc import Mapping
from functools import cache
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from windows import CACHE

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node
from mio_cua.vision.images import Image

_OFFLINE = {"DO_NOT_TRACK": "1", "CUA_DRIVER_RS_TELEMETRY_ENABLED": "0", "CUA_DRIVER_RS_UPDATE_CHECK": "0"}


@cache
def stock_ocr() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})


def stock_nodes(image: Image) -> list[Node]:
    result = stock_ocr()(image)
    corners = [(*box.min(axis=0), *box.max(axis=0)) for box in (result.boxes if result.txts else ())]
    return [
        Node("text", text, Box.from_edges(*map(int, box))) for text, box in zip(result.txts or (), corners, strict=True)
    ]


class CuaDriver:
    """Its MCP server, in a network namespace of its own so that it can't go online."""

    def __init__(self, desktop_env: Mapping[str, str]) -> None:
        command = ["unshare", "-n", CACHE / "peer/cua_driver/bin/cua-driver", "mcp", "--direct", "--no-overlay"]
        env = {**desktop_env, **_OFFLINE}
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env, text=True)
        self._count = 0
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def _send(self, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method: str, **params: Any) -> Any:
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        return next(reply for reply in map(json.loads, self._process.stdout) if reply.get("id") == self._count)[
            "result"
        ]

    def call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return self._ask("tools/call", name=tool, arguments=arguments)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


def text_of(result: dict[str, Any]) -> str:
    return "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
