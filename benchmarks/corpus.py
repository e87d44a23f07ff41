"""Pictures of the benchmark's windows with their trees, kept so that accuracy can be scored again without them."""

import pickle
from dataclasses import dataclass, replace

from windows import CACHE, Case, opened

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Element
from mio_cua.vision.images import Image


@dataclass(frozen=True)
class Sample:
    case: Case
    image: Image
    elements: list[Element]
    scored: Box  # of a page, the document: the browser's own frame is the same in both sets


def sample(case: Case) -> Sample:
    file = CACHE / "samples" / f"{case.name}.pickle"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(pickle.dumps(_capture(case)))
    return Sample(case, *pickle.loads(file.read_bytes()))


def _capture(case: Case) -> tuple[Image, list[Element], Box]:
    with opened(case) as stage:
        capture = stage.runtime.observer.capture()
        top, frame = [pair for pair in zip(capture.surfaces, capture.frames, strict=True) if pair[0].kind != "tooltip"][
            -1
        ]
        tree = stage.desktop.tree.read(capture.surfaces)
    elements = [replace(e, box=e.box.relative_to(frame.box)) for e in tree.elements if e.surface == top.id]
    documents = [element.box for element in elements if element.role == "document" and case.is_page]
    return frame.image, elements, max(documents, key=lambda box: box.area, default=frame.box.relative_to(frame.box))
