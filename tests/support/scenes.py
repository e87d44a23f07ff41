"""Scenes built by the product's own assembly, from made-up elements, captions and shapes."""

from mio_cua.scene.assembly import assemble
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Caption, Element, Scene, Shape, Window
from mio_cua.scene.identity import Identities

MAIN = Window("w", "Main", Box(0, 0, 800, 600), pid=7)


def element(role, name, left, top, width=90, height=24, states=(), surface="w", ref=None, **fields):
    box = Box(left, top, width, height)
    return Element(
        ref or f"{surface}/{left}/{top}/{role}", role, name, box, surface, states=frozenset(states), **fields
    )


def caption(text, left, top, width=60, height=14, kind="text"):
    return Caption(text, Box(left, top, width, height), kind=kind)


def shape(kind, left, top, width=16, height=16, **fields):
    return Shape(kind, Box(left, top, width, height), **fields)


def scene_of(*parts, surfaces=(MAIN,), ids=None):
    elements = [part for part in parts if isinstance(part, Element)]
    captions = {surfaces[0].id: [part for part in parts if not isinstance(part, Element)]}
    return Scene(surfaces[0], tuple(surfaces), assemble(surfaces, elements, captions, ids or Identities()))
