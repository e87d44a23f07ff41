"""Asks the X server where a window has been drawn on, by the Damage extension."""

import struct
from typing import Any

import Xlib.error
from Xlib.ext import damage, xfixes

from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.requests import Command, Query
from mio_cua.scene.geometry import Box

_CREATE_REGION, _FETCH_REGION = 5, 19
_RECTANGLES_AT = 24  # in the data of FetchRegion's reply


class Damage:
    def __init__(self, x: Connection) -> None:
        self._x, self._protocol = x, x.display.display
        x.display.xfixes_query_version()
        x.display.damage_query_version()
        self._region = self._protocol.allocate_resource_id()
        self._xfixes(Command, _CREATE_REGION)

    def _xfixes(self, kind: Any, minor: int) -> Any:
        opcode = self._protocol.get_extension_major(xfixes.extname)
        return kind(display=self._protocol, opcode=opcode, minor=minor, body=struct.pack("=I", self._region))

    def watch(self, window: Any) -> int:
        return int(window.damage_create(damage.DamageReportNonEmpty))

    def forget(self, watch: int) -> None:
        self._x.display.damage_destroy(watch)

    def take(self, watch: int) -> list[Box] | None:
        """Return what was drawn on since the last call, or None if the window that was watched has gone."""
        failure, opcode = Xlib.error.CatchError(), self._protocol.get_extension_major(damage.extname)
        damage.DamageSubtract(self._protocol, failure, opcode=opcode, damage=watch, repair=0, parts=self._region)
        rectangles = self._xfixes(Query, _FETCH_REGION).data[_RECTANGLES_AT:]
        return None if failure.get_error() else [Box(*each) for each in struct.iter_unpack("=hhHH", rectangles)]
