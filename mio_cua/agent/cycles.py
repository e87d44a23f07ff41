"""Detects a planner that repeats the same actions."""

import zlib
from collections import deque
from collections.abc import Hashable

from mio_cua.engine.calls import Call, Receipt
from mio_cua.perception.scene_builder import Observation

_MAX_MOVES = 16
_MAX_REPEATS = 2
_MAX_REFUSALS = 3


class CycleDetector:
    """The same call on the same screen is allowed twice; the third time it is refused."""

    def __init__(self) -> None:
        self._moves: deque[tuple[Hashable, str]] = deque(maxlen=_MAX_MOVES)
        self._outputs: dict[Hashable, str | None] = {}
        self._by_pixels = False
        self._refusals = 0

    @property
    def is_stuck(self) -> bool:
        return self._refusals >= _MAX_REFUSALS

    def key(self, call: Call, observation: Observation) -> Hashable:
        scene = observation.scene
        # By name, because a dialog that is opened again has new ids.
        node = scene.by_id.get(id_) if isinstance(id_ := call.args.get("element_id"), int) else None
        args = call.args | ({"element_id": (node.role, node.name, node.box)} if node else {})
        content = tuple((n.role, n.text, n.value, n.box.top, n.states) for n in scene.nodes)
        pixels = zlib.crc32(observation.frame.image.tobytes()) if self._by_pixels and observation.frame else 0
        return hash((call.tool, repr(sorted(args.items())), tuple(s.title for s in scene.surfaces), content, pixels))

    def find_cycle(self, key: Hashable) -> str | None:
        """Describe the cycle that this move would repeat, if there is one."""
        indexes = [index for index, (known, _) in enumerate(self._moves) if known == key]
        if len(indexes) < _MAX_REPEATS:
            return None
        self._refusals += 1
        lap = [action for _, action in list(self._moves)[indexes[-2] : indexes[-1]]]
        return " → ".join([*lap, lap[0]])

    def add(self, key: Hashable, receipt: Receipt) -> None:
        # On a canvas, progress shows in the pixels alone.
        self._by_pixels = receipt.data.pixels_only
        # Off screen, progress shows in what a tool returns: a different output resets the count.
        if self._outputs.setdefault(key, receipt.output) != receipt.output:
            self._moves = deque((move for move in self._moves if move[0] != key), _MAX_MOVES)
        self._moves.append((key, receipt.action))
        self._outputs = {known: self._outputs[known] for known, _ in self._moves} | {key: receipt.output}
