"""Waits for a window to come to rest after input."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.protocols import Desktop
from mio_cua.perception.capture import Capture
from mio_cua.perception.window_reader import WindowReader
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.vision.changes import FAINT, changed_regions

_QUIET_S = 0.1
_FIRST_CHANGE_S = 0.35
_LONGEST_S = 2.0
_POLL_S = 0.012
_TALLEST_CONTROL = 120
_STRONG = 90  # grey levels
_RESTLESS_S = 0.4
_RESTLESS_CHANGES = 4
_LARGEST_RESTLESS = 160 * 160


def differences(before: Capture, after: Capture, least: int = FAINT, but: Sequence[Box] = ()) -> list[Box]:
    """Where the target looks different. Tooltips come and go by themselves, so they don't count."""
    old, new = (
        {s.id: frame for s, frame in zip(g.surfaces, g.frames, strict=True) if s.kind != "tooltip"}
        for g in (before, after)
    )
    regions = [frame.box for id_, frame in (old | new).items() if id_ not in old or id_ not in new]
    return regions + [
        region for id_ in old.keys() & new.keys() for region in changed_regions(old[id_], new[id_], least, but)
    ]


def differs_beyond_hover(before: Capture, after: Capture, pointer_spots: Sequence[Point], but: Sequence[Box]) -> bool:
    """Leaves aside the pale highlights of the controls that the pointer came to and left."""
    regions = differences(before, after, but=but)
    small = [region for region in regions if region.height <= _TALLEST_CONTROL]
    lit = [region.grown(4, 4) for region in small if any(region.grown(40, 20).contains(at) for at in pointer_spots)]
    elsewhere = [region for region in regions if not any(region.share_in(highlight) > 0.9 for highlight in lit)]
    return bool(elsewhere or differences(before, after, _STRONG, but))


@dataclass
class _ChangedRegion:
    """A place that has changed in this wait."""

    box: Box
    first_at: float
    last_at: float
    changes: int = 1
    late: Box | None = None  # without its first changes, which may be the input's own effect nearby

    @property
    def animated(self) -> Box | None:
        persistent = self.changes >= _RESTLESS_CHANGES and self.last_at - self.first_at >= _RESTLESS_S
        return self.late.grown(8, 8) if persistent and self.late and self.late.area <= _LARGEST_RESTLESS else None


class Settler:
    def __init__(self, desktop: Desktop, eyes: WindowReader, scope: CancelScope) -> None:
        self._desktop, self._eyes, self._scope = desktop, eyes, scope
        self.animated: list[Box] = []  # small places that keep changing by themselves, as a spinner does
        self._fading_until = 0.0

    def wait(self, target: str | None, before: Capture, touched: Sequence[Box] = ()) -> bool:
        """Returns when the application has handled its input and its pixels stand still; False if it hangs.

        The fading of a control that was `touched` is not waited for here, but by finish().
        """
        last = self._eyes.capture(target)
        if last.surfaces and not self._desktop.wait_idle(keyboard_surface(last.surfaces), _LONGEST_S):
            return False
        controls = [box.grown(6, 6) for box in touched if box.height <= _TALLEST_CONTROL]
        moved = bool(differences(before, last, but=self.animated))
        self._watch(target, last, _QUIET_S if moved else _FIRST_CHANGE_S, controls)
        return True

    def expect_fading(self) -> None:
        """After something other than an action's input has changed a highlight."""
        self._fading_until = time.monotonic() + _FIRST_CHANGE_S

    def finish(self, target: str | None) -> None:
        """Before input, so that the end of the last action's fading isn't taken for this one's effect."""
        if time.monotonic() < self._fading_until:
            self._watch(target, self._eyes.capture(target), _QUIET_S, ())

    def _watch(self, target: str | None, last: Capture, patience_s: float, controls: Sequence[Box]) -> None:
        still_since, self._fading_until = time.monotonic(), 0.0
        deadline = still_since + _LONGEST_S
        stirs: list[_ChangedRegion] = []
        while (now := time.monotonic()) < deadline and now - still_since < patience_s:
            self._scope.sleep(_POLL_S)
            capture = self._eyes.capture(target)
            if stirred := differences(last, capture):
                stirs = _stirred(stirs, stirred, now)
                found = [box for stir in stirs if (box := stir.animated)]
                self.animated = [box for box in self.animated if not any(box.share_in(new) == 1 for new in found)]
                self.animated += found
            regions = stirred and differences(last, capture, but=self.animated)
            only_fading = patience_s == _QUIET_S and all(any(r.share_in(c) == 1 for c in controls) for r in regions)
            if (regions and not only_fading) or len(last.others) != len(capture.others):
                if capture.surfaces and len(capture.surfaces) != len(last.surfaces):  # a new dialog is blank at first
                    self._desktop.wait_idle(keyboard_surface(capture.surfaces), _LONGEST_S)
                last, patience_s, still_since = capture, _QUIET_S, time.monotonic()
            elif stirred:
                last, self._fading_until = capture, now + _FIRST_CHANGE_S if regions else self._fading_until
        going_on = [stir.box for stir in stirs if stir.changes > 1 and now - stir.last_at < 2 * _QUIET_S]
        self.animated = [box for box in self.animated if any(map(box.touches, going_on))]


def _stirred(stirs: list[_ChangedRegion], regions: Sequence[Box], now: float) -> list[_ChangedRegion]:
    for region in regions[:64]:
        if not (stir := next((stir for stir in stirs if stir.box.grown(24, 24).touches(region)), None)):
            stirs = [*stirs, _ChangedRegion(region, now, now)]
        else:
            stir.box = Box.around((stir.box, region))
            if now - stir.first_at > _RESTLESS_S / 2:
                stir.late = Box.around((stir.late or region, region))
            stir.changes, stir.last_at = stir.changes + (stir.last_at < now), now
    return stirs
