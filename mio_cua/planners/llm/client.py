"""Sends one request, within the run's limits, and turns each way of failing into a message with its remedy."""

import contextlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from anyio.from_thread import start_blocking_portal

from mio_cua.config.providers import Endpoint
from mio_cua.config.settings import public_url
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ModelError
from mio_cua.core.messages import tr
from mio_cua.core.redaction import Redactor
from mio_cua.planners.llm.retries import Backoff, is_rate_limit, requested_delay
from mio_cua.scene.text import quote

_MAX_REPLY_MIB = 8
_NO_CREDIT = re.compile(
    r"insufficient.(quota|balance)|credit|overdue|arrearage|exceeded_current_quota|spend_limit|余额不足", re.IGNORECASE
)
_NO_MODEL = re.compile(r"model.{0,60}(not.(exist|found|open))|unknown model|valid model|model names are", re.IGNORECASE)
_UNSUPPORTED = re.compile(r"not support|unsupported|requires --", re.IGNORECASE)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
Adjust = Callable[[str], str | None]  # drops the feature that a refusal names, and returns its name


class Adjusted(Exception):
    """The server refused a part of the request, which has been changed: build it again."""


@dataclass
class _TransientError(Exception):
    error: ModelError
    pause_s: float | None = None
    rate_limited: bool = False


class ModelClient:
    def __init__(self, endpoint: Endpoint, timeout_s: float, scope: CancelScope, notify: Callable[[str], None]) -> None:
        self._endpoint = endpoint
        self._timeout_s = timeout_s
        self._scope = scope
        self._notify = notify
        self._url = public_url(endpoint.base_url)
        self._redactor = Redactor({"KEY": endpoint.key or ""})
        host = urlsplit(endpoint.base_url).hostname
        self._headers: dict[str, Any] = {} if endpoint.key else {"Authorization": openai.omit}
        if host != "api.openai.com":
            self._headers |= {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",
            max_retries=0,  # its retries can't be stopped, and repeat a 500 that means "no images"
            timeout=openai.Timeout(None, connect=10),
            # A system proxy must not see, or swallow, what is meant for this machine.
            http_client=openai.DefaultAsyncHttpxClient(trust_env=host not in _LOOPBACK, follow_redirects=False),
        )
        self._exits = contextlib.ExitStack()
        self._portal = self._exits.enter_context(start_blocking_portal())

    def complete(self, request: dict[str, Any], adjust: Adjust) -> dict[str, Any]:
        """Return the reply's JSON, retrying transient errors. Raise Adjusted or ModelError."""
        backoff = Backoff()
        while True:  # until the backoff has no pause left
            try:
                return self._try(request, adjust)
            except _TransientError as transient:
                if (pause_s := backoff.next_pause(transient.pause_s, transient.rate_limited)) is None:
                    raise transient.error from None
                self._notify(tr("{why} Trying again in {seconds:g} s.", why=transient.error.cause, seconds=pause_s))
                self._scope.sleep(pause_s)

    def _try(self, request: dict[str, Any], adjust: Adjust) -> dict[str, Any]:
        try:
            body = self._scope.result(self._portal.start_task_soon(self._post, request), self._timeout_s)
        except TimeoutError:
            timeout = ModelError(
                "{url} didn't finish its answer in {seconds:g} s.",
                "Raise request_timeout_s, or use a faster model.",
                url=self._url,
                seconds=self._timeout_s,
            )
            raise _TransientError(timeout) from None
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.response.text, error.response.headers, adjust) from None
        except (openai.APIError, httpx2.HTTPError) as error:
            why = self._redactor(str(error.__cause__ or error)).rstrip(".")
            unreachable = ModelError(
                "Can't reach {url}: {why}.", "Check base_url, and that the server is running.", url=self._url, why=why
            )
            raise _TransientError(unreachable) from None
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise ModelError(
                "{url} didn't answer as a Chat Completions endpoint.", "Check base_url; most end in /v1.", url=self._url
            )
        if reply.get("error") and not reply.get("choices"):  # some gateways report a failure with status 200
            code = reply["error"].get("code") if isinstance(reply["error"], dict) else None
            raise self._refusal(code if isinstance(code, int) else 500, json.dumps(reply), {}, adjust)
        return reply

    async def _post(self, request: dict[str, Any]) -> bytes:
        create = self._client.chat.completions.with_streaming_response.create
        body, model, url = bytearray(), self._endpoint.model, self._url
        async with create(model=model, messages=[], extra_body=request, extra_headers=self._headers) as reply:
            async for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_MIB << 20:
                    raise ModelError("{url} sent an answer of more than {limit} MiB.", url=url, limit=_MAX_REPLY_MIB)
        return bytes(body)

    def _refusal(self, status: int, body: str, headers: Mapping[str, str], adjust: Adjust) -> Exception:
        body = self._redactor(body)
        message = _message_in(body)

        def error(remedy: str) -> ModelError:
            fields = {"url": self._url, "status": status, "said": quote(message, 300), "remedy": remedy}
            return ModelError("{url} answered {status}: {said}", "{remedy}", **fields)

        delay_s = requested_delay(headers, body)
        if status == 429 and is_rate_limit(body):
            return _TransientError(error(tr("Try again later.")), delay_s, rate_limited=True)
        if status == 402 or _NO_CREDIT.search(body):
            return error(tr("Add credit to the account, or use another provider."))
        if status in (401, 403):
            return error(tr("Check the key in {name}.", name=self._endpoint.key_env or "api_key_env"))
        about_request = status in (400, 404, 415, 422) or (status in (500, 501) and _UNSUPPORTED.search(body))
        # The model's own name must not be read as the thing refused.
        model = self._endpoint.model
        words = re.sub(rf"(?<!\w){re.escape(model)}(?!\w)", "model", f"{message} {body}")
        if about_request and not _NO_MODEL.search(message) and (what := adjust(words)):
            self._notify(tr("The server refused {what}; going on without it.", what=what))
            return Adjusted()
        if status == 404 or _NO_MODEL.search(message):
            return error(tr('Check that it serves the model "{model}" (--model), and base_url.', model=model))
        if status in (408, 409, 429) or (status >= 500 and not about_request):
            return _TransientError(error(tr("Try again later.")), delay_s, rate_limited=status == 429)
        return error(tr("Check the model and base_url."))

    def close(self) -> None:
        self._portal.call(self._client.close)
        self._portal.call(self._portal.stop, True)
        self._exits.close()


def _message_in(body: str) -> str:
    try:
        found = json.loads(body)
        found = found[0] if isinstance(found, list) else found
        found = found.get("error", found)
        return found if isinstance(found, str) else str(found["message"])
    except (ValueError, LookupError, AttributeError, TypeError):
        return body
