"""What the assistant has been shown, which gives its ids and coordinates their meaning."""

from collections import OrderedDict

from mio_cua.core.errors import ActionError
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.perception.pictures import Picture
from mio_cua.scene.geometry import Point, Viewport
from mio_cua.scene.graph import Scene, Window
from mio_cua.scene.surfaces import main_window
from mio_cua.server.toolsets import ClientCall
from mio_cua.tools.catalog import to_screen_coordinates

IN_SCREEN_PIXELS = ("ocr_text", "analyze_page", "find", "get_cursor")  # after these, x,y are the screen's again
_MOST_WINDOWS = 8


def point_of(call: Call) -> Point | None:
    for x, y in (("x", "y"), ("x1", "y1")):
        if isinstance(call.args.get(x), int) and isinstance(call.args.get(y), int):
            return call.args[x], call.args[y]
    return None


class ClientView:
    def __init__(self, work: Runtime) -> None:
        self._work = work
        self._shown: OrderedDict[str | None, Scene] = OrderedDict()  # by window
        self._picture: Picture | None = None
        self._in_picture = False

    @property
    def shown(self) -> Scene | None:
        """Of the target."""
        return self._shown.get(self._work.target)

    @property
    def viewport(self) -> Viewport:
        return self._picture.viewport if self._picture and self._in_picture else Viewport()

    @property
    def has_seen_a_window(self) -> bool:
        return any(self._shown)

    @property
    def has_picture(self) -> bool:
        return bool(self._picture)

    def note_scene(self) -> None:
        work = self._work
        self._shown.pop(work.target, None)
        self._shown[work.target] = work.scene
        while len(self._shown) > _MOST_WINDOWS:
            self._shown.popitem(last=False)

    def note_places(self, call: Call) -> None:
        picture = self._work.picture
        if picture and call.tool != "zoom":
            self._picture, self._in_picture = picture, True
        elif call.tool in IN_SCREEN_PIXELS:
            self._in_picture = False
        self._work.viewport = self.viewport

    def placed(self, step: ClientCall) -> tuple[Call, Window | None]:
        """The call in screen pixels, and the window that it is meant for if that isn't the target."""
        work, picture = self._work, self._picture if self._in_picture or step.image_width else None
        viewport = picture.viewport if picture else Viewport()
        if picture and step.image_width:
            viewport = Viewport(picture.box.corner, step.image_width / picture.box.width)
        call = to_screen_coordinates(step.call, viewport)
        point, windows = point_of(call), work.desktop.windows()
        meant = work.find_window(step.window) if step.window else None
        if owner := self._owner_of(call):
            return call, meant or next((window for window in windows if window.id == owner != work.target), None)
        if not point or call.args.get("target") or call.tool == "zoom":
            return call, meant
        if step.image_width and not picture:
            raise ActionError("There is no picture that image_width could be of.", "Take a screenshot first.")
        under = self._under(point, picture, windows) if picture else self._in_front(point, windows)
        return call, meant or under

    def _owner_of(self, call: Call) -> str | None:
        id_ = call.args.get("element_id")
        return next((window for window, scene in self._shown.items() if id_ and _has(scene, id_)), None)

    def _under(self, point: Point, picture: Picture, windows: list[Window]) -> Window | None:
        """A menu that has opened since the picture lies over it; the executor sees to that."""
        was = next((w for w in reversed(picture.windows) if w.kind != "tooltip" and w.box.contains(point)), None)
        if not was or not picture.box.contains(point):
            raise ActionError("The last picture shows no window at that point.", "x,y are in its pixels.")
        if not any((window.id, window.box) == (was.id, was.box) for window in windows):
            raise ActionError("What lies at that point has changed since the last look.", "Take a screenshot first.")
        return None if any(surface.id == was.id for surface in self._surfaces()) else main_window(was, windows)

    def _in_front(self, point: Point, windows: list[Window]) -> Window | None:
        """A target that was chosen is meant even where it is covered."""
        if self._work.has_chosen and any(surface.box.contains(point) for surface in self._surfaces()):
            return None
        top = next(
            (
                w
                for w in reversed(windows)
                if w.kind != "tooltip" and not (w.minimized or w.is_tab) and w.box.contains(point)
            ),
            None,
        )
        if top:
            self._work.check_allowed(top)
        return top if top and top.kind != "popup" else None

    def _surfaces(self) -> tuple[Window, ...]:
        return self._work.eyes.listed(self._work.target).surfaces


def _has(scene: Scene, id_: object) -> bool:
    return str(id_).isdecimal() and int(str(id_)) in scene.by_id
