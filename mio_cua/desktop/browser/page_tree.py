"""Reads the accessibility tree of a page and its frames."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mio_cua.desktop.browser.link import Refused
from mio_cua.desktop.browser.session import Facts
from mio_cua.desktop.browser.tab import Tab
from mio_cua.desktop.common.tree_access import MAX_OBJECTS, Hit, Tree
from mio_cua.desktop.common.tree_shape import Branch, shape
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CONTAINERS, MAX_VALUE_CHARS, SUGGESTS, TEXT_INPUTS, Element, Role, State

_SAME_NAMES: tuple[Role, ...] = ("checkbox", "radio", "slider", "link", "tab", "heading", "toolbar", "menubar")
_NAMES: dict[Role, str] = {
    "button": "button PopUpButton DisclosureTriangle ColorWell",
    "toggle": "switch ToggleButton",
    "field": "textbox searchbox spinbutton Date DateTime InputTime",
    "combo": "combobox",
    "progress": "progressbar meter",
    "menuitem": "menuitem menuitemcheckbox menuitemradio",
    "header": "columnheader rowheader",
    "item": "listitem option treeitem",
    "cell": "cell gridcell",
    "text": "StaticText",
    "image": "image img",
    "canvas": "Canvas",
    "list": "listbox tree",
    "table": "table grid treegrid",
    "document": "RootWebArea",
    "dialog": "dialog alertdialog",
    **{role: role for role in _SAME_NAMES},
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_STATES: tuple[State, ...] = ("focused", "disabled", "selected", "expanded", "readonly")
_SOME, _MUCH = 2, 2000  # nodes out of view
_SINGLE_NODE_COST = 5  # a request for one node costs as much as this many nodes of a whole tree
_MIN_SIZE = 3  # pixels
_INSETS = [f"{part}-{side}{end}" for side in ("left", "top") for part, end in (("border", "-width"), ("padding", ""))]
_STYLES = ["position", "overflow-x", "overflow-y", *_INSETS]


class Document:
    """Holds one frame's layout from the DOM snapshot. A node is an index into that."""

    def __init__(self, facts: Facts, strings: Sequence[str]) -> None:
        self._strings, self._nodes, self._layout = strings, facts["nodes"], facts["layout"]
        self.frame = strings[facts["frameId"]]
        self.scroll = facts.get("scrollOffsetX", 0), facts.get("scrollOffsetY", 0)
        self.backend_ids: list[int] = self._nodes["backendNodeId"]
        self._laid_out = {node: index for index, node in reversed(list(enumerate(self._layout["nodeIndex"])))}
        inner = self._nodes["contentDocumentIndex"]
        self.inner_documents: dict[int, int] = dict(zip(inner["index"], inner["value"], strict=True))
        self.clickable = set(self._nodes.get("isClickable", {}).get("index", ()))
        self.children: dict[int, list[int]] = defaultdict(list)
        for node, parent in enumerate(self._nodes["parentIndex"]):
            self.children[parent].append(node)

    def __len__(self) -> int:
        return len(self._laid_out)

    def path_up(self, node: int) -> Iterator[int]:
        while node >= 0:
            yield node
            node = self._nodes["parentIndex"][node]

    def tag(self, node: int) -> str:
        return str(self._strings[self._nodes["nodeName"][node]]).upper()

    def attribute(self, node: int, name: str) -> str:
        given = [self._strings[index] if index >= 0 else "" for index in self._nodes["attributes"][node]]
        return str(dict(zip(given[::2], given[1::2], strict=True)).get(name, ""))

    def box(self, node: int) -> Box | None:
        """Return the box in the frame's viewport, in screenshot pixels."""
        if (index := self._laid_out.get(node)) is None:
            return None
        left, top, width, height = self._layout["bounds"][index]
        left, top = (left - self.scroll[0], top - self.scroll[1]) if node else (0, 0)
        return Box(round(left), round(top), round(width), round(height))

    def style(self, node: int) -> dict[str, str]:
        """Return an element's computed style. A text node has none of its own."""
        is_element = self._nodes["nodeType"][node] == 1 and node in self._laid_out
        indexes = self._layout["styles"][self._laid_out[node]] if is_element else ()
        return {name: self._strings[index] for name, index in zip(_STYLES, indexes, strict=False)}

    def scrolls(self, node: int) -> bool:
        whole, shown = (self._layout[name][self._laid_out[node]] for name in ("scrollRects", "clientRects"))
        return bool(whole and shown) and (whole[2] > shown[2] + 1 or whole[3] > shown[3] + 1)

    def inset(self, node: int, scale: float) -> tuple[int, int]:
        """Return the offset of a frame's content from its element's corner."""
        lengths = map(self.style(node).get, _INSETS)
        sizes = [float(size[:-2]) if size and size.endswith("px") and "(" not in size else 0 for size in lengths]
        return round(sum(sizes[:2]) * scale), round(sum(sizes[2:]) * scale)


@dataclass
class _LayoutNode:
    """A DOM node that is laid out, with its descendants."""

    node: int
    box: Box
    shown: Box
    scrolls: bool
    children: list["_LayoutNode"] = field(default_factory=list)


class PageTree:
    def __init__(
        self, tab: Tab, out_of_view: bool, earlier: "PageTree | None" = None, changed: Sequence[Box] = ()
    ) -> None:
        """Prepare a read. It reuses the `earlier` read's data for nodes that haven't moved and aren't in `changed`."""
        self.tab, self._session, self._out_of_view = tab, tab.session, out_of_view
        self._earlier, self._changed = earlier._cache if earlier and earlier.tab is tab else {}, changed
        self._cache: dict[tuple[str, Box], Facts] = {}
        self._count = self._left_out = 0
        self.nodes: dict[str, tuple[str | None, int]] = {}  # for each ref, its session and the DOM's id
        self._frames: dict[str | None, list[tuple[Document, Point]]] = {}  # of each session, with their corners
        self._owners: dict[tuple[str | None, int], str] = {}  # the sessions of the frames in other processes
        self._elements: dict[str, Element] = {}

    def read(self) -> Tree:
        box = self.tab.page_box
        elements = [element for branch in self._process(None, box.corner, box) for element in shape(branch)]
        much, some = self._left_out > _MUCH, self._left_out > _SOME
        return Tree(elements, self._count > MAX_OBJECTS, much_out_of_view=much, some_out_of_view=some)

    def _process(self, process: str | None, corner: Point, clip: Box) -> list[Branch]:
        session = self._session
        snapshot = session.call("DOMSnapshot.captureSnapshot", process, computedStyles=_STYLES, includeDOMRects=True)
        inner = [(frame, own) for frame, (own, parent) in session.frames.items() if parent == process]
        requests = [session.post("DOM.getFrameOwner", process, frameId=frame) for frame, _ in inner]
        for (_, own), answer in zip(inner, session.results(requests), strict=True):
            with contextlib.suppress(Refused):
                self._owners[process, answer.result()["backendNodeId"]] = own
        documents = [Document(facts, snapshot["strings"]) for facts in snapshot["documents"]]

        def branches_of(document: Document, corner: Point, clip: Box) -> list[Branch]:
            self._frames.setdefault(process, []).append((document, corner))
            nodes = self._lay_out(document, 0, corner, (clip, clip, clip))
            facts = self._accessible(document, process, nodes)

            def branches(part: _LayoutNode) -> list[Branch]:
                backend_id = document.backend_ids[part.node]
                below = [b for child in part.children for b in branches(child)]
                inner_process = self._owners.get((process, backend_id))
                if part.shown.area and (inner_process or part.node in document.inner_documents):
                    within = part.box.moved(*document.inset(part.node, self.tab.scale)).corner
                    with contextlib.suppress(Refused):  # the frame has gone
                        if inner_process:
                            return self._process(inner_process, within, part.shown)
                        return branches_of(documents[document.inner_documents[part.node]], within, part.shown)
                if not (element := self._element(document, part, facts.get(backend_id, {}))):
                    return below
                self.nodes[element.ref] = process, backend_id
                self._elements[element.ref] = element
                is_choice = facts.get(backend_id, {}).get("role", {}).get("value") in ("option", "treeitem")
                takes_clicks = part.node in document.clickable and document.tag(part.node) != "LABEL"
                return [Branch(element, below, selectable=is_choice, takes_clicks=takes_clicks)]

            return [branch for part in nodes for branch in branches(part)]

        return branches_of(documents[0], corner, clip)

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        process, path = None, list[Element]()
        while process in self._frames:
            (top, corner), *_ = self._frames[process]
            x, y = (round((point[n] - corner[n] + top.scroll[n]) / self.tab.scale) for n in (0, 1))
            hit = self._session.call("DOM.getNodeForLocation", process, x=x, y=y)["backendNodeId"]
            path = self._path_up(process, hit)
            if not (process := self._owners.get((process, hit))):
                break
        ancestors = frozenset(part.ref for part in self._path_up(*self.nodes[ref])[1:])
        return Hit(path, ancestors) if path else None

    def _path_up(self, process: str | None, backend_id: int) -> list[Element]:
        """Return a node and its ancestors in its frame, or nothing if it is newer than this read."""
        for document, corner in self._frames[process]:
            if backend_id in document.backend_ids:
                path = document.path_up(document.backend_ids.index(backend_id))
                boxes = {self._ref(document, node): document.box(node) or Box(0, 0, 0, 0) for node in path}
                return [
                    self._elements.get(ref) or Element(ref, "", "", box.moved(*corner), self.tab.id)
                    for ref, box in boxes.items()
                ]
        return []

    def _lay_out(self, document: Document, node: int, corner: Point, clips: tuple[Box, Box, Box]) -> list[_LayoutNode]:
        """Lay out a subtree. `clips` holds the clip boxes for in-flow, absolute and fixed nodes."""
        box, style = document.box(node), document.style(node)
        position = style.get("position", "static")
        clip = clips[{"absolute": 1, "fixed": 2}.get(position, 0)]
        overflow = {style.get(name, "visible") for name in ("overflow-x", "overflow-y")}
        box = box and box.moved(*corner)
        is_clipping = box is not None and overflow != {"visible"} and document.tag(node) not in ("HTML", "BODY")
        within = clip.clip(box) if box and is_clipping else clip
        inner_clips = within, within if position != "static" else clips[1], clips[2]
        children: list[_LayoutNode] = []
        for child in document.children.get(node, ()):
            children += self._lay_out(document, child, corner, inner_clips)
        if not box or min(box.width, box.height) < _MIN_SIZE:
            return children
        if min((shown := clip.clip(box))[2:]) < _MIN_SIZE and not self._out_of_view:
            self._left_out += 1
            return children
        scrolls = is_clipping and bool(overflow & {"auto", "scroll"}) and document.scrolls(node)
        return [_LayoutNode(node, box, shown, scrolls, children)]

    def _accessible(self, document: Document, process: str | None, nodes: list[_LayoutNode]) -> dict[int, Facts]:
        session = self._session
        keys = {document.backend_ids[part.node]: (self._ref(document, part.node), part.box) for part in _walk(nodes)}
        known = {id_: self._earlier[key] for id_, key in keys.items() if self._is_cached(key)}
        ids = [id_ for id_ in keys if id_ not in known]
        if len(ids) * _SINGLE_NODE_COST > len(document):
            requests = [session.post("Accessibility.getFullAXTree", process, frameId=document.frame)]
        else:
            room, self._count = max(0, MAX_OBJECTS - self._count), self._count + len(ids)
            session.post("Accessibility.enable", process)  # or the tree is rebuilt for each request
            partial = "Accessibility.getPartialAXTree"
            requests = [session.post(partial, process, backendNodeId=id_, fetchRelatives=False) for id_ in ids[:room]]
        replies = [reply.result() for reply in session.results(requests) if not reply.exception()]
        found = [node for reply in replies for node in reply["nodes"]]
        known |= {node.get("backendDOMNodeId"): {} if node["ignored"] else node for node in found}
        self._cache |= {key: known[id_] for id_, key in keys.items() if id_ in known}
        return known

    def _is_cached(self, key: tuple[str, Box]) -> bool:
        """Return whether cached data is valid. A focusable node's never is: focus can move with no pixel changed."""
        if (facts := self._earlier.get(key)) is None or any(map(key[1].grown(4, 4).touches, self._changed)):
            return False
        return not any(item["name"] in ("focusable", "editable") for item in facts.get("properties", ()))

    def _ref(self, document: Document, node: int) -> str:
        return f"{self.tab.id}/{self._session.pages}/{document.frame}/{document.backend_ids[node]}"

    def _element(self, document: Document, part: _LayoutNode, facts: Facts) -> Element | None:
        properties = {item["name"]: item["value"].get("value") for item in facts.get("properties", ())}
        role = _role(document, part.node, facts.get("role", {}).get("value", ""), properties)
        if part.scrolls and (not role or role == "dialog"):
            role = "pane"
        name, value = (str(facts.get(key, {}).get("value", "")) for key in ("name", "value"))
        if not (role or part.node in document.clickable) or (role == "text" and not name.strip()):
            return None
        checked = str(properties.get("checked") or properties.get("pressed")).lower()
        holds: dict[State, bool] = {state: properties.get(state) is True for state in _STATES}
        holds["readonly"] &= role in TEXT_INPUTS
        holds["focused"] &= role in CONTAINERS or not self.tab.toolbar.is_typing
        holds["checked"], holds["mixed"] = checked == "true", checked == "mixed"
        holds["checkable"] = "checked" in properties and role == "menuitem"
        holds[SUGGESTS] = role == "field" and bool(properties.get("autocomplete") or properties.get("hasPopup"))
        holds["offscreen"] = min(part.shown[2:]) < _MIN_SIZE
        has_value = role in ("field", "textarea", "combo", "slider", "progress") or (role == "button" and bool(value))
        ref, box = self._ref(document, part.node), part.box if holds["offscreen"] else part.shown
        text, states = value[:MAX_VALUE_CHARS] if has_value else None, frozenset(filter(holds.get, holds))
        return Element(ref, role, " ".join(name.split()), box, self.tab.id, value=text, states=states)


def _walk(nodes: list[_LayoutNode]) -> Iterator[_LayoutNode]:
    for part in nodes:
        yield part
        yield from _walk(part.children)


def _role(document: Document, node: int, name: str, properties: Facts) -> Role:
    role, takes_text = _ROLES.get(name, ""), bool(properties.get("editable") and properties.get("focusable"))
    if document.tag(node) == "INPUT" and document.attribute(node, "type").lower() == "password":
        return "password" if name else ""
    if takes_text and role in ("", "field", "combo", "document"):
        return "textarea" if properties.get("multiline") or properties["editable"] == "richtext" else "field"
    return "toggle" if role == "button" and "pressed" in properties else role
