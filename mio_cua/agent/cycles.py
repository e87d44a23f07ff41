"""Notices a planner that goes round in circles."""

import zlib
from collections import deque
from collections.abc import Hashable

from mio_cua.engine.calls import Call, Receipt
from mio_cua.perception.scene_builder import Observation

_REMEMBERED = 16
_MOST_REPEATS = 2
_MOST_REFUSALS = 3


class CycleDetector:
    """The same call on the same screen is allowed twice; the third time it is refused."""

    def __init__(self) -> None:
        self._moves: deque[tuple[Hashable, str]] = deque(maxlen=_REMEMBERED)
        self._outputs: dict[Hashable, str | None] = {}
        self._by_pixels = False
        self._refusals = 0

    @property
    def hopeless(self) -> bool:
        return self._refusals >= _MOST_REFUSALS

    def key(self, call: Call, look: Observation) -> Hashable:
        scene = look.scene
        # By name, because a dialog that is opened again has new ids.
        node = scene.by_id.get(id_) if isinstance(id_ := call.args.get("element_id"), int) else None
        args = call.args | ({"element_id": (node.role, node.name, node.box)} if node else {})
        content = tuple((n.role, n.text, n.value, n.box.top, n.states) for n in scene.nodes)
        pixels = zlib.crc32(look.frame.image.tobytes()) if self._by_pixels and look.frame else 0
        return hash((call.tool, repr(sorted(args.items())), tuple(s.title for s in scene.surfaces), content, pixels))

    def circle(self, key: Hashable) -> str | None:
        """The cycle that this move would go round once more, in words."""
        places = [place for place, (known, _) in enumerate(self._moves) if known == key]
        if len(places) < _MOST_REPEATS:
            return None
        self._refusals += 1
        lap = [action for _, action in list(self._moves)[places[-2] : places[-1]]]
        return " → ".join([*lap, lap[0]])

    def add(self, key: Hashable, receipt: Receipt) -> None:
        # On a canvas, progress shows in the pixels alone.
        self._by_pixels = receipt.data.pixels_only
        # Off screen, progress shows in what a tool returns: an answer unlike the last starts the count anew.
        if self._outputs.setdefault(key, receipt.output) != receipt.output:
            self._moves = deque((move for move in self._moves if move[0] != key), _REMEMBERED)
        self._moves.append((key, receipt.action))
        self._outputs = {known: self._outputs[known] for known, _ in self._moves} | {key: receipt.output}
