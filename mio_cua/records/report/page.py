"""Writes a run as one page that needs nothing else. Its data is JSON, and reaches the page only as text."""

import base64
import hashlib
import json
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2

from mio_cua.core.messages import language, tr
from mio_cua.core.redaction import map_strings
from mio_cua.core.writing import output_file
from mio_cua.records.format import LIVE_FILE
from mio_cua.records.reader import Run
from mio_cua.records.report.timeline import TimelineItem, targets, timeline
from mio_cua.scene.text import printable, scene_text
from mio_cua.steps.printer import call_as_json
from mio_cua.vision.images import from_png

_THUMBNAIL = 128, 72


def write_page(run: Run, path: Path) -> None:
    names = ("page.html", "theme.css", "page.css", "page.js")
    shell, theme, style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in names)
    digest = _base64(hashlib.sha256(script.encode()).digest())
    head, _, foot = shell.format(language=language(), style=theme + style, digest=digest).partition("<!-- data -->")
    with output_file(path) as file:
        file.write(head.encode())
        file.writelines(block.encode() for block in _blocks(run))
        file.write(f"<script>{script}</script>{foot}".encode())


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _block(name: str, data: Any) -> str:
    """The page parses a block only when it shows it, so a long run opens as fast as a short one."""
    text = (
        data
        if isinstance(data, str)
        else json.dumps(map_strings(data, printable), ensure_ascii=False, separators=(",", ":"))
    )
    return '<script type="text/plain" id="{}">{}</script>\n'.format(name, text.replace("<", "\\u003c"))


def _blocks(run: Run) -> Iterator[str]:
    listed = timeline(run)
    images: dict[bytes, str] = {}
    for look in sorted({look for moment in listed for look in (moment.before, moment.after) if look}):
        if not (scene := run.scene(look)):
            continue
        image = box = None
        if picture := run.picture(look):
            png, box = picture[0].read_bytes(), picture[1]
            if (image := images.get(key := hashlib.sha256(png).digest())) is None:
                image = images[key] = str(look)
                yield _block(f"image-{image}", f"data:image/png;base64,{_base64(png)}")
                yield _block(f"thumbnail-{image}", _thumbnail(png))
        yield _block(
            f"look-{look}", scene.to_json() | {"image": image, "image_bbox": box, "text": scene_text(scene, None)}
        )
    for number, moment in enumerate(listed):
        yield _block(f"moment-{number}", _details(run, moment))
    if (live := run.folder / LIVE_FILE).is_file():
        yield _block("live", f"data:image/gif;base64,{_base64(live.read_bytes())}")
    header = run.header.model_dump_json(indent=1, include={"task", "origin", "settings"})
    yield _block("run", run.summary() | {"header": header, "moments": list(map(_line, listed)), "words": _words()})


def _thumbnail(png: bytes) -> str:
    image = from_png(png)
    scale = min(_THUMBNAIL[0] / image.shape[1], _THUMBNAIL[1] / image.shape[0])
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    small = cv2.imencode(".jpg", cv2.resize(image, size, interpolation=cv2.INTER_AREA), [cv2.IMWRITE_JPEG_QUALITY, 70])
    return f"data:image/jpeg;base64,{_base64(small[1].tobytes())}"


def _line(moment: TimelineItem) -> dict[str, Any]:
    receipt, turn = moment.step and moment.step.receipt, moment.decided if moment.opens_turn else None
    return {
        "step": moment.step and moment.step.number,
        "action": moment.action,
        "effect": moment.effect,
        "detail": moment.detail,
        "diff": receipt.diff if receipt else [],
        "at": moment.at,
        "ms": receipt.timings_ms.get("total", 0) if receipt else 0,
        "thought_ms": turn.duration_ms if turn else 0,
        "before": moment.before,
        "after": moment.after,
    }


def _details(run: Run, moment: TimelineItem) -> dict[str, Any]:
    step = moment.step
    return {
        "calls": [
            call_as_json(call) for call in (moment.decided.calls if moment.decided else [step.call] if step else [])
        ],
        "receipt": step and step.receipt and step.receipt.model_dump(mode="json"),
        "decision": moment.decided and moment.decided.model_dump(mode="json", exclude={"calls"}),
        "targets": targets(run, step),
    }


def _words() -> dict[str, str]:
    return {
        "before": tr("Before"),
        "after": tr("After"),
        "both": tr("Side by side"),
        "live": tr("Last seconds"),
        "overlay": tr("Overlay"),
        "theme": tr("Light or dark"),
        "zoom": tr("Zoom"),
        "play": tr("Play"),
        "keys": tr("Keys"),
        "filter": tr("Filter the steps"),
        "timeline": tr("Timeline"),
        "steps": tr("Steps"),
        "step": tr("Step"),
        "scene": tr("Scene"),
        "nodes": tr("Nodes"),
        "run": tr("Run"),
        "receipt": tr("Receipt"),
        "changes": tr("Changes"),
        "checks": tr("Checked"),
        "doubts": tr("Doubts"),
        "output": tr("Output"),
        "decision": tr("Decision"),
        "notes": tr("Notes"),
        "time": tr("Time"),
        "tokens": tr("Tokens, in and out"),
        "calls": tr("Model calls"),
        "asSeen": tr("As the model saw it"),
        "verified": tr("verified"),
        "unverified": tr("not verified"),
        "noPicture": tr("No window was the target, or its look wasn't recorded."),
        "noSteps": tr("No step was recorded."),
        "nextStep": tr("Next or previous step"),
        "endStep": tr("First or last step"),
        "nextFault": tr("Next step that went wrong"),
    }
