"""The pixels that a client's coordinates are in, and the window that each of its calls is meant for."""

from mio_cua.core.errors import ActionError
from mio_cua.engine.calls import Call
from mio_cua.engine.spec import ToolSpec
from mio_cua.perception.pictures import Picture
from mio_cua.scene.geometry import Point, Viewport
from mio_cua.scene.graph import Scene, Window
from mio_cua.scene.surfaces import main_window
from mio_cua.server.messages import ClientCall
from mio_cua.session.session import Session
from mio_cua.tools.catalog import to_screen_coordinates


class ClientView:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._runtime = session.runtime
        self._picture: Picture | None = None
        self._in_picture = False

    @property
    def shown(self) -> Scene | None:
        """Return the scene of the target that the client saw last."""
        return self._session.shown.by_window.get(self._runtime.target_window.id)

    @property
    def viewport(self) -> Viewport:
        return self._picture.viewport if self._picture and self._in_picture else Viewport()

    @property
    def has_picture(self) -> bool:
        return bool(self._picture)

    def note_coordinates(self, spec: ToolSpec, picture: Picture | None) -> None:
        if spec.coordinates == "picture" and picture:
            self._picture = picture
            self._in_picture = True
        elif spec.coordinates == "screen":
            self._in_picture = False

    def point_of(self, call: Call) -> Point | None:
        points = ((call.args.get(x), call.args.get(y)) for x, y in self._session.tools[call.tool].point_arguments()[:1])
        return next(((x, y) for x, y in points if isinstance(x, int) and isinstance(y, int)), None)

    def locate(self, step: ClientCall) -> tuple[Call, Window | None]:
        """Return the call in screen pixels, and the window that it is meant for if that isn't the target."""
        runtime, picture = self._runtime, self._picture if self._in_picture or step.image_width else None
        viewport = picture.viewport if picture else Viewport()
        if picture and step.image_width:
            viewport = Viewport(picture.box.corner, step.image_width / picture.box.width)
        call = to_screen_coordinates(step.call, self._session.tools, viewport)
        point, windows = self.point_of(call), runtime.desktop.windows()
        meant = runtime.windows.find(step.window) if step.window else None
        if owner := self._session.shown.window_of(call.args.get("element_id", 0)):
            others = {window.id: window for window in windows if window.id != runtime.target_window.id}
            return call, meant or others.get(owner)
        if not point or call.args.get("target") or self._session.tools[call.tool].spec.kind != "input":
            return call, meant
        if step.image_width and not picture:
            raise ActionError("There is no picture that image_width could be of.", "Take a screenshot first.")
        under = self._under(point, picture, windows) if picture else self._in_front(point, windows)
        return call, meant or under

    def _under(self, point: Point, picture: Picture, windows: list[Window]) -> Window | None:
        """Return the window at that point of the picture. The executor checks for a menu that has opened since."""
        was = next((w for w in reversed(picture.windows) if w.kind != "tooltip" and w.box.contains(point)), None)
        if not was or not picture.box.contains(point):
            raise ActionError("The last picture shows no window at that point.", "x,y are in its pixels.")
        if not any((window.id, window.box) == (was.id, was.box) for window in windows):
            raise ActionError("What lies at that point has changed since the last look.", "Take a screenshot first.")
        return None if any(surface.id == was.id for surface in self._surfaces()) else main_window(was, windows)

    def _in_front(self, point: Point, windows: list[Window]) -> Window | None:
        """Return the top window at the point, or None for a chosen target, which is meant even where it is covered."""
        if self._runtime.target_window.is_chosen and any(surface.box.contains(point) for surface in self._surfaces()):
            return None
        visible = (window for window in reversed(windows) if window.kind != "tooltip" and window.is_on_screen)
        top = next((window for window in visible if window.box.contains(point)), None)
        if top:
            self._runtime.windows.check_allowed(top)
        return top if top and top.kind != "popup" else None

    def _surfaces(self) -> tuple[Window, ...]:
        return self._runtime.observer.listing().surfaces
