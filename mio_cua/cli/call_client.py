"""One call from the shell: through the user's running server, or else in this process."""

import contextlib
import json
import os
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mio_cua.config.settings import Settings
from mio_cua.core.errors import MioError, Stopped, UsageError
from mio_cua.core.messages import tr
from mio_cua.server.discovery import Address

_EXIT_STATUS = {400: 2, 404: 2, 413: 2, 423: 3}
_PATHS = ("path", "src", "dest", "files", "routine")
_LASTING = ("element_id", "to_element_id", "image_width")
Answer = tuple[dict[str, Any], int]  # the body that REST gives, and the exit status


def through_server(address: Address, name: str, args: dict[str, Any]) -> Answer:
    with contextlib.closing(HTTPConnection("127.0.0.1", address.port)) as server:
        try:
            body = json.dumps(_from_here(name, args), ensure_ascii=False).encode(errors="replace")
            server.request("POST", f"/tools/{quote(name, safe='')}", body, {"Authorization": f"Bearer {address.token}"})
            reply = server.getresponse()
            return _answer(json.loads(reply.read()), reply.status)
        except (OSError, HTTPException, ValueError):
            raise MioError("The server gave no answer, so the call's outcome is unknown.") from None


def _answer(body: dict[str, Any], status: int) -> Answer:
    return body, _EXIT_STATUS.get(status, int(body["isError"]))


def _from_here(name: str, args: dict[str, Any]) -> dict[str, Any]:
    """The server has another working folder."""

    def absolute(path: Any) -> Any:
        if isinstance(path, list):
            return [absolute(each) for each in path]
        from_here = isinstance(path, str) and path and Path(path).parts[:1] != ("~",)
        return os.path.join(os.getcwd(), path) if from_here else path  # noqa: PTH109, PTH118

    paths = (*_PATHS, "image") if name.endswith("find") else _PATHS  # for observe_scene it is a flag
    moved = {key: absolute(value) for key, value in args.items() if key in paths}
    command = str(args.get("command"))
    if ("." in command or os.sep in command) and os.path.exists(command):  # noqa: PTH110
        moved["command"] = absolute(command)
    if isinstance(steps := args.get("steps"), list):
        moved["steps"] = [_from_here(str(step.get("tool")), step) if isinstance(step, dict) else step for step in steps]
    if isinstance(inner := args.get("args"), dict):  # a step may hold its arguments so
        moved["args"] = _from_here(name, inner)
    return args | moved


def in_this_process(settings: Settings, name: str, args: dict[str, Any]) -> Answer:
    from mio_cua.guard.kill_switch import calls_are_stopped, set_switch
    from mio_cua.guard.stop import on_signals
    from mio_cua.server.http.rest import HTTP_STATUS, body_of
    from mio_cua.server.messages import Request
    from mio_cua.server.queue import ALL_TOOLS, RequestQueue, admit
    from mio_cua.server.service import ToolService
    from mio_cua.server.toolsets import steps_of

    step = admit(request := Request(name, args), ALL_TOOLS)
    if request.name == "hold" and not step.call.args.get("seconds"):
        raise _needs_a_server("hold")
    for each in steps_of(step) if request.name == "act" else [step]:
        _check_needs_no_server(each.call.tool, each.call.args | {"image_width": each.image_width})
    with (
        contextlib.closing(service := ToolService(settings, persistent=False)),
        on_signals(lambda by: request.cancelled.set()),
    ):
        if was_stopped := calls_are_stopped():
            service.bench.scope.stop(tr("an earlier stop"))
        if request.name in ("status", "pause"):
            reply = RequestQueue(service).submit(request).result()
        else:
            reply = service.answer(request, step)
        if service.bench.scope.stopped_by and not was_stopped:
            set_switch("stop-calls")
        if request.cancelled.is_set():
            raise Stopped("Stopped by {by}.", by="Ctrl+C")
        if service.bench.options.virtual and any(receipt.diff for receipt in reply.receipts):
            reply.texts.append(tr("The virtual desktop has ended with this call. `mio-cua serve` keeps one."))
    return _answer(body_of(reply), HTTP_STATUS[reply.status])


def _check_needs_no_server(name: str, args: dict[str, Any]) -> None:
    for field in _LASTING:
        if args.get(field):
            raise _needs_a_server(field)
    if name in ("record", "computer") or (name == "vdesk" and args["action"] in ("ensure", "close")):
        raise _needs_a_server(name)


def _needs_a_server(what: str) -> UsageError:
    return UsageError("{what} needs a process that lasts.", "Start `mio-cua serve`, and call again.", what=what)
