"""Detects a planner that repeats the same actions, or that makes no progress."""

import zlib
from collections import deque
from collections.abc import Hashable, Sequence

from mio_cua.engine.calls import Call, Receipt
from mio_cua.perception.scene_builder import Observation
from mio_cua.scene.graph import Scene

MAX_STALLED_TURNS = 10
_MAX_MOVES = 16
_MAX_REPEATS = 2
_MAX_REFUSALS = 3


class CycleDetector:
    """The same reply on the same screen is allowed twice; the third time it is refused."""

    def __init__(self) -> None:
        self._moves: deque[tuple[Hashable, str]] = deque(maxlen=_MAX_MOVES)
        self._outputs: dict[Hashable, str] = {}
        self._by_pixels = False
        self._refusals = 0

    @property
    def is_stuck(self) -> bool:
        return self._refusals >= _MAX_REFUSALS

    def key(self, calls: Sequence[Call], observation: Observation) -> Hashable:
        scene = observation.scene

        def by_name(call: Call) -> Hashable:  # a dialog that is opened again has new ids
            node = scene.by_id.get(id_) if isinstance(id_ := call.args.get("element_id"), int) else None
            args = call.args | ({"element_id": (node.role, node.name, node.box)} if node else {})
            return call.tool, repr(sorted(args.items()))

        pixels = zlib.crc32(observation.frame.image.tobytes()) if self._by_pixels and observation.frame else 0
        return hash((tuple(map(by_name, calls)), _content(scene), pixels))

    def find_cycle(self, key: Hashable) -> str | None:
        """Describe the cycle that this move would repeat, if there is one."""
        indexes = [index for index, (known, _) in enumerate(self._moves) if known == key]
        if len(indexes) < _MAX_REPEATS:
            return None
        self._refusals += 1
        lap = [action for _, action in list(self._moves)[indexes[-2] : indexes[-1]]]
        return " → ".join([*lap, lap[0]])

    def add(self, key: Hashable, receipts: Sequence[Receipt]) -> None:
        # On a canvas, progress shows in the pixels alone.
        self._by_pixels = any(receipt.data.pixels_only for receipt in receipts)
        # Off screen, progress shows in what a tool returns: a different output resets the count.
        output = "".join(receipt.output or "" for receipt in receipts)
        if self._outputs.setdefault(key, output) != output:
            self._moves = deque((move for move in self._moves if move[0] != key), _MAX_MOVES)
        self._moves.append((key, receipts[0].action))
        self._outputs = {known: self._outputs[known] for known, _ in self._moves} | {key: output}


class Progress:
    """Counts the turns since one led to a screen, or gave an output, that the run had not had before."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        self._stalled_turns = 0

    def has_stalled(self, scene: Scene, receipts: Sequence[Receipt]) -> bool:
        """Note a turn's receipts and the scene after it. Return whether the run should end."""
        effective = [receipt for receipt in receipts if receipt.effect in ("confirmed", "changed")]
        news = {
            hash((receipt.output, *receipt.data.paths)) for receipt in effective if receipt.output or receipt.data.paths
        }
        # A run may pass through the same screen after each piece of work, so what it confirmed or drew counts too.
        news |= {
            hash(r.action)
            for r in effective
            if r.route and (r.effect == "confirmed" or r.data.pixels_only or r.data.messages)
        }
        news |= {_content(scene)} if effective else set()
        self._stalled_turns = 0 if news - self._known else self._stalled_turns + 1
        self._known |= news
        return self._stalled_turns >= MAX_STALLED_TURNS


def _content(scene: Scene) -> int:
    nodes = tuple((n.role, n.text, n.value, n.box.top, n.states) for n in scene.nodes)
    return hash((tuple(surface.title for surface in scene.surfaces), nodes))
