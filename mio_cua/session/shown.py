"""The scenes that the caller has been shown. Its ids and coordinates refer to these."""

from mio_cua.scene.graph import Scene

_MAX_WINDOWS = 8


class ShownScenes:
    def __init__(self) -> None:
        self.by_window: dict[str | None, Scene] = {}  # the latest comes last

    @property
    def latest(self) -> Scene:
        return next(reversed(self.by_window.values()), Scene())

    def add(self, window_id: str | None, scene: Scene) -> None:
        self.by_window.pop(window_id, None)
        self.by_window[window_id] = scene
        if len(self.by_window) > _MAX_WINDOWS:
            del self.by_window[next(iter(self.by_window))]

    def window_of(self, node_id: int) -> str | None:
        return next((window for window, scene in self.by_window.items() if node_id in scene.by_id), None)
