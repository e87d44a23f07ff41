"""The tools over plain HTTP, and their OpenAPI description."""

import asyncio
import json
from importlib.metadata import version
from typing import Any

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mio_cua.core.messages import tr
from mio_cua.engine.calls import Receipt
from mio_cua.planners.llm.schemas import flat_schema
from mio_cua.server.http.auth import cancelled_on_disconnect, refusal
from mio_cua.server.messages import Reply, ReplyStatus, Request
from mio_cua.server.queue import MAX_BODY_BYTES, RequestQueue
from mio_cua.server.render import content_of
from mio_cua.server.toolsets import ALL_TOOLS, PREFIX, description_of, schema_of

HTTP_STATUS: dict[ReplyStatus, int] = {
    "ok": 200,
    "undelivered": 200,
    "wrong": 400,
    "unknown": 404,
    "stopped": 423,
    "busy": 429,
}
_MEANINGS = {
    "200": "The result; isError is true if the action was refused or failed",
    "400": "Wrong arguments",
    "401": "No token, or a wrong one",
    "413": "The body is too large",
    "423": "Stopped, until a person lifts that",
    "429": "Too many calls are waiting",
}


def body_of(reply: Reply) -> dict[str, Any]:
    receipts = [receipt.model_dump(mode="json") for receipt in reply.receipts]
    return {"isError": reply.status != "ok", "content": content_of(reply), "receipts": receipts}


def rest_routes(queue: RequestQueue, url: str) -> list[Route]:
    async def call(http: HttpRequest) -> Response:
        try:
            args = json.loads(await _body(http) or "{}")
        except OverflowError:
            why = tr("The arguments are larger than the limit of {limit} MiB.", limit=MAX_BODY_BYTES >> 20)
            return refusal(413, why)
        except (ValueError, RecursionError, ClientDisconnect) as error:
            return refusal(400, tr("The arguments must be a JSON object: {why}.", why=error))
        if not isinstance(args, dict):
            return refusal(400, tr("The arguments must be a JSON object: {why}.", why=type(args).__name__))
        request = Request(http.path_params["name"], args, folder=http.query_params.get("folder", ""))
        with cancelled_on_disconnect(http, request.cancelled):
            listening = asyncio.ensure_future(http.receive())
            reply = await asyncio.wrap_future(queue.submit(request))
        listening.cancel()
        return Response(json.dumps(body_of(reply)), HTTP_STATUS[reply.status], media_type="application/json")

    async def health(http: HttpRequest) -> Response:
        return JSONResponse({"ok": True} | queue.service.status())

    async def description(http: HttpRequest) -> Response:
        return JSONResponse(openapi(url))

    tools = Route("/tools/{name}", call, methods=["POST"])
    return [tools, Route("/health", health), Route("/openapi.json", description)]


async def _body(http: HttpRequest) -> bytes:
    body = bytearray()
    if int(http.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise OverflowError
    async for chunk in http.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise OverflowError
    return bytes(body)


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def openapi(url: str) -> dict[str, Any]:
    result = {"$ref": "#/components/schemas/Result"}
    responses = {status: {"description": text, "content": _json(result)} for status, text in _MEANINGS.items()}
    paths: dict[str, Any] = {
        f"/tools/{PREFIX}{name}": {
            "post": {
                "operationId": PREFIX + name,
                "description": description_of(name),
                "requestBody": {"content": _json(schema_of(name))},
                "responses": responses,
            }
        }
        for name in ALL_TOOLS
    }
    alive = {"200": {"description": "As mio_status", "content": _json({"type": "object"})}, "401": responses["401"]}
    parts = {name: {"type": "string"} for name in ("type", "text", "mimeType", "data")}
    fields = {
        "isError": {"type": "boolean"},
        "content": {"type": "array", "items": {"type": "object", "properties": parts}},
        "receipts": {"type": "array", "items": flat_schema(Receipt, ("type", "enum", "required"))},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "mio-cua", "version": version("mio-cua")},
        "servers": [{"url": url}],
        "security": [{"token": []}],
        "paths": paths | {"/health": {"get": {"operationId": "health", "responses": alive}}},
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Result": {"type": "object", "properties": fields, "required": ["isError", "content"]}},
        },
    }
