"""Checks a piece of evidence against the screen or the disk."""

from dataclasses import replace

from mio_cua.formats.evidence import Evidence
from mio_cua.scene.graph import ICON, Scene
from mio_cua.scene.targets import holds, sightings, suggestions
from mio_cua.scene.text import describe, quote
from mio_cua.settings.errors import MioError
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import read_text
from mio_cua.tools.workspace import Workspace

MAX_FILE_BYTES = 16 << 20


def count_on_screen(evidence: Evidence, scene: Scene) -> int:
    """How many times the scene shows what the evidence names, leaving `absent` aside."""
    if not evidence.element_id:
        return sightings(scene, evidence.text or "")
    if not (node := scene.by_id.get(evidence.element_id)):
        return 0
    in_state = "checked" not in node.states if evidence.state == "unchecked" else evidence.state in (None, *node.states)
    return int(
        in_state and (not evidence.text or bool(sightings(replace(scene, nodes=(node,), surfaces=()), evidence.text)))
    )


def fault(evidence: Evidence, work: Workspace) -> str | None:
    """Why the evidence doesn't hold in the latest look; None when it does."""
    try:
        if evidence.absent and not evidence.path and work.look.glance.unseen:
            return work.look.glance.unseen  # what can't be seen is not known to be absent
        present, seen = _in_file(evidence, work) if evidence.path else _on_screen(evidence, work.scene)
    except MioError as error:
        return str(error)
    except OSError as error:
        return tr("Can't read {path}: {why}.", path=evidence.path, why=error.strerror)
    if present != evidence.absent:
        return None
    return tr("Expected {evidence}, but found: {seen}.", evidence=evidence, seen=seen)


def _in_file(evidence: Evidence, work: Workspace) -> tuple[bool, str]:
    path = work.paths.locate(evidence.path or "")
    if not path.exists():
        return False, tr("nothing at {path}", path=path)
    if not evidence.text:
        return True, str(path)
    content = work.mask(str(read_text(path, MAX_FILE_BYTES)))
    # The content is quoted only where the file tools could have read it.
    seen = tr("other text") if work.paths.risk(str(path)) else quote(content, 200)
    return holds(content, evidence.text, exact=True), seen


def _on_screen(evidence: Evidence, scene: Scene) -> tuple[bool, str]:
    present = bool(count_on_screen(evidence, scene))
    if not evidence.element_id:
        values = [quote(node.value, 60) for node in scene.nodes if node.value][:3]
        return present, ", ".join([*values, suggestions(scene, evidence.text or "", None)])
    if not (node := scene.by_id.get(evidence.element_id)):
        return present, tr("no such node")
    guess = [tr("(an icon's name is a guess, and no evidence)")] * (ICON in node.states and bool(evidence.text))
    value = [quote(node.value)] if node.value else []
    return present, " ".join([describe(node), *value, *sorted(node.states - {ICON}), *guess])
