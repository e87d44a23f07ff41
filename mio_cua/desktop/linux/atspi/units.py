"""How the boxes that an application reports map to the screen. That can differ between the parts of one window."""

from typing import NamedTuple

from mio_cua.desktop.linux.atspi.constants import ROLES, ROOT_PANE
from mio_cua.scene.geometry import Box, Point


class Units(NamedTuple):
    scale: float = 1
    origin: Point = (0, 0)
    too_high: int = 0  # by how much boxes are reported above their place

    def to_screen(self, box: Box) -> Box:
        box = box.moved(0, self.too_high) if self.too_high else box
        return (box if self.scale == 1 else Box(*(round(number * self.scale) for number in box))).moved(*self.origin)

    def from_screen(self, x: int, y: int) -> Point:
        return round((x - self.origin[0]) / self.scale), round((y - self.origin[1]) / self.scale) - self.too_high

    def inside(self, parent: Box, number: int, own: Box) -> "Units":
        """The units of an object with this role and box, whose parent has these units."""
        if self.scale != 1 and ROLES.get(number) == "document":
            # A browser gives its own frame in logical pixels, and the page that fills it in physical ones.
            frame = self.to_screen(parent)
            return Units(1, frame.relative_to(own).corner) if abs(own.width - frame.width) < 4 else self
        # An application that draws its own widgets may forget GTK's menu bar above them, except for GTK's among them.
        rise = parent.top - own.top
        if rise and own.moved(0, rise) == parent and (number == ROOT_PANE or rise == -self.too_high):
            return self._replace(too_high=self.too_high + rise)
        return self
