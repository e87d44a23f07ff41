"""Scenes as a scenario's screens. Each gives only its differences from an earlier one, where that is shorter."""

from collections import deque
from collections.abc import Container
from typing import Any

from mio_cua.records.yaml_text import OneLine
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.simulation.format import INHERITED

Data = dict[str, Any]
_COMPARED = 12  # earlier screens


class Screens:
    def __init__(self, used_windows: Container[str] = ()) -> None:
        """Windows that are not `used` are left out: they are the person's own, and a scenario gets shared."""
        self._used = used_windows
        self._ids: dict[str, str] = {}
        self._earlier: deque[tuple[int, Data]] = deque(maxlen=_COMPARED)
        self.all: list[Data] = []

    def whole(self, scene: Scene) -> Data:
        main = scene.window
        others = {"others": [self._window(other) for other in scene.others if other.id in self._used]}
        if not main or not scene.surfaces:
            return others
        return {
            "window": self._id(main.id),
            "active_window": main.title,
            "app": main.app,
            "bbox": tuple(main.box),
            "dialogs": [self._window(surface) for surface in scene.surfaces if surface.id != main.id],
            **others,
            "elements": [self._element(node, main) for node in scene.nodes],
        }

    def add(self, scene: Scene) -> Data:
        whole, id_ = self.whole(scene), len(self.all) + 1
        forms = [
            {"like": other} | _differences(old, whole)
            for other, old in self._earlier
            if "window" in old and old["window"] == whole.get("window")
        ]
        plain = {name: value for name, value in whole.items() if value}
        self.all.append({"id": id_} | min([*reversed(forms), plain], key=lambda form: len(str(form))))
        self._earlier.append((id_, whole))
        return self.all[-1]

    def _id(self, window: str) -> str:
        return self._ids.setdefault(window, f"w{len(self._ids) + 1}")

    def _window(self, window: Window) -> OneLine:
        fields = {"kind": window.kind, "title": window.title, "app": window.app, "modal": window.modal}
        return OneLine(id=self._id(window.id), **{n: v for n, v in fields.items() if v}, bbox=tuple(window.box))

    def _element(self, node: Node, main: Window) -> OneLine:
        optional = {
            "shown_as": node.shown_as,
            "states": tuple(sorted(node.states - {"blocked"})),
            "surface": node.surface != main.id and self._id(node.surface),
            "parent": node.ref and node.parent,
            "labelled_by": node.ref and node.labelled_by,
        }
        value = {} if node.value is None else {"value": node.value}
        element = OneLine(id=node.id, role=node.role, text=node.text, **value, bbox=tuple(node.box), source=node.source)
        element.update((name, given) for name, given in optional.items() if given)
        return element


def _differences(old: Data, new: Data) -> Data:
    before, after = ({element["id"]: element for element in screen["elements"]} for screen in (old, new))
    lists = {
        "gone": tuple(id_ for id_ in before if id_ not in after),
        "elements": [element for id_, element in after.items() if before.get(id_) != element],
    }
    return {name: new[name] for name in INHERITED if new[name] != old[name]} | {n: v for n, v in lists.items() if v}
