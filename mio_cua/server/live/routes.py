"""The live page's files and requests."""

import html
import json
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mio_cua.core.messages import language, tr
from mio_cua.guard.guard import LIVE_TITLE
from mio_cua.server.live.view import LiveView

PUBLIC = ("/", "/live.js", "/live.css")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src blob: data:; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _page() -> str:
    words = {
        "title": LIVE_TITLE,
        "language": language(),
        "stop": tr("Stop"),
        "overlay": tr("Overlay"),
        "steps": tr("Steps"),
        "live": tr("Live"),
        "stopped": tr("Stopped"),
        "offline": tr("Not connected"),
        "waiting": tr("Nothing is on screen yet."),
        "no_token": tr("Open the address that mio-cua printed, with its #token."),
        "unlock": tr("A person can lift that with `mio-cua unlock`."),
    }
    return _file("live.html").format(**{name: html.escape(text) for name, text in words.items()})


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def live_routes(view: LiveView) -> list[Route]:
    def fixed(path: str, text: str, kind: str) -> Route:
        return Route(path, lambda request: Response(text, headers=_HEADERS, media_type=kind))

    async def state(request: Request) -> Response:
        numbers = [request.query_params.get(name, "")[:12] for name in ("after", "scene")]
        facts = view.state(*(int(number) if number.isdecimal() else -1 for number in numbers))
        return Response(json.dumps(facts), headers=_HEADERS, media_type="application/json")

    def frame(request: Request) -> Response:
        png = view.png()
        return Response(png, 200 if png else 204, _HEADERS, "image/png")

    async def stop(request: Request) -> Response:
        view.stop()
        return Response(status_code=204)

    theme = files("mio_cua.records.report").joinpath("theme.css").read_text()
    return [
        fixed("/", _page(), "text/html"),
        fixed("/live.js", _file("live.js"), "text/javascript"),
        fixed("/live.css", theme + _file("live.css"), "text/css"),
        Route("/live/state", state),
        Route("/live/frame", frame),
        Route("/live/stop", stop, methods=["POST"]),
    ]
