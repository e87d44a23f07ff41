"""Where a page's nodes are drawn, from the debugger's DOM snapshot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mio_cua.desktop.browser.session import Facts
from mio_cua.scene.geometry import Box

_INSETS = [f"{part}-{side}{end}" for side in ("left", "top") for part, end in (("border", "-width"), ("padding", ""))]
STYLES = ["position", "overflow-x", "overflow-y", *_INSETS]


class Document:
    """One frame's nodes, known by their place in the snapshot."""

    def __init__(self, facts: Facts, strings: Sequence[str]) -> None:
        self._strings, self._nodes, self._layout = strings, facts["nodes"], facts["layout"]
        self.frame, self.scroll = (
            strings[facts["frameId"]],
            (facts.get("scrollOffsetX", 0), facts.get("scrollOffsetY", 0)),
        )
        self.backend_ids: list[int] = self._nodes["backendNodeId"]
        self._laid_out = {node: place for place, node in reversed(list(enumerate(self._layout["nodeIndex"])))}
        self.inner_documents: dict[int, int] = dict(
            zip(*(self._nodes["contentDocumentIndex"][k] for k in ("index", "value")), strict=True)
        )
        self.clickable = set(self._nodes.get("isClickable", {}).get("index", ()))
        self.children: dict[int, list[int]] = defaultdict(list)
        for node, parent in enumerate(self._nodes["parentIndex"]):
            self.children[parent].append(node)

    def __len__(self) -> int:
        return len(self._laid_out)

    def path_up(self, node: int) -> Iterator[int]:
        """The node, and those that hold it."""
        while node >= 0:
            yield node
            node = self._nodes["parentIndex"][node]

    def tag(self, node: int) -> str:
        return str(self._strings[self._nodes["nodeName"][node]]).upper()

    def attribute(self, node: int, name: str) -> str:
        given = [self._strings[index] if index >= 0 else "" for index in self._nodes["attributes"][node]]
        return str(dict(zip(given[::2], given[1::2], strict=True)).get(name, ""))

    def box(self, node: int) -> Box | None:
        """In the frame's viewport, in the pixels of the picture."""
        if (place := self._laid_out.get(node)) is None:
            return None
        left, top, width, height = self._layout["bounds"][place]
        left, top = (left - self.scroll[0], top - self.scroll[1]) if node else (0, 0)
        return Box(round(left), round(top), round(width), round(height))

    def style(self, node: int) -> dict[str, Any]:
        """Text has its parent's."""
        is_element = self._nodes["nodeType"][node] == 1 and node in self._laid_out
        indexes = self._layout["styles"][self._laid_out[node]] if is_element else ()
        return {name: self._strings[index] for name, index in zip(STYLES, indexes, strict=False)}

    def scrolls(self, node: int) -> bool:
        whole, shown = (self._layout[name][self._laid_out[node]] for name in ("scrollRects", "clientRects"))
        return bool(whole and shown) and (whole[2] > shown[2] + 1 or whole[3] > shown[3] + 1)

    def inset(self, node: int, scale: float) -> tuple[int, int]:
        """Of a frame's content, from its element's corner."""
        style = self.style(node)
        sizes = [
            float(size[:-2]) if (size := style.get(name, "")).endswith("px") and "(" not in size else 0
            for name in _INSETS
        ]
        return round(sum(sizes[:2]) * scale), round(sum(sizes[2:]) * scale)
