"""What each toolkit's test window makes of the events on its canvas. It is kept in the window's title, as JSON."""

import json
import time


class Report:
    def __init__(self, set_title):
        self._set_title, self._events, self._text = set_title, [], ""
        self._path = self._down_at = None
        self._write()

    def log(self, event):
        if event not in self._events:
            self._events.append(event)
        self._write()

    def typed(self, text):
        self._text = text
        self._write()

    def down(self, x, y, at_ms=None):
        """`at_ms` is the event's own time, so that a press that is handled late seems no shorter."""
        self._path, self._down_at = [(x, y)], at_ms or time.monotonic() * 1000

    def moved(self, x, y):
        if self._path:
            self._path.append((x, y))
        else:
            self.log("hover")

    def up(self, x, y, at_ms=None):
        if self._path:
            (left, top), lowest = self._path[0], max(y for _, y in self._path)
            if abs(x - left) > 10:
                self.log(f"drag {round(x - left)} by {round(lowest - top)}")
            else:
                self.log("long-press" if (at_ms or time.monotonic() * 1000) - self._down_at > 800 else "tap")
        self._path = None

    def _write(self):
        self._set_title(json.dumps({"events": self._events, "text": self._text}))
