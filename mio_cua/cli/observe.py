"""mio-cua observe"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from mio_cua.cli import options, output
from mio_cua.core.errors import ActionError, DesktopError, UsageError
from mio_cua.core.writing import write_file
from mio_cua.scene.geometry import Viewport
from mio_cua.scene.text import scene_text

if TYPE_CHECKING:
    from mio_cua.config.settings import Settings
    from mio_cua.perception.scene_builder import Observation


def observe(
    window: Annotated[str | None, Option(metavar="TITLE", help="Part of its title; else the active window.")] = None,
    image: Annotated[Path | None, Option(metavar="FILE", help="Read a picture instead of a window.")] = None,
    no_tree: options.NoTree = False,
    overlay: Annotated[Path | None, Option(metavar="OUT.png", help="Save a picture with the nodes numbered.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Show a window as the planner sees it."""
    with output.reported(as_json):
        from mio_cua.perception.window_reader import observe_image
        from mio_cua.vision.images import to_png

        if window and image:
            raise UsageError("Give --window or --image, not both.")
        settings = options.settings_from(config, no_tree=no_tree, desktop="current")
        observation = observe_image(image, settings) if image else observe_window(settings, window)
        if overlay and observation.frame:
            from mio_cua.vision.overlay import draw_overlay

            write_file(overlay, to_png(draw_overlay(observation.frame, observation.scene)))
    if as_json:
        output.print_json(observation.scene.to_json())
    else:
        output.say(scene_text(observation.scene, budget=None, viewport=Viewport()))


def observe_window(settings: "Settings", title: str | None) -> "Observation":
    from mio_cua.desktop.backends import has_display
    from mio_cua.session.session import Session

    if not has_display():
        raise DesktopError("There is no X11 display.", "Set DISPLAY, or give --image.")
    with contextlib.closing(Session(settings, persistent=False)) as session:
        session.start(title)
        if not session.runtime.observer.refresh().surfaces:
            raise ActionError("There is no window to look at.", "Open or restore one, or give --image.")
        if session.runtime.observation.capture.unseen and not session.runtime.scene.nodes:
            raise ActionError("{why}", why=session.runtime.observation.capture.unseen)
        return session.runtime.observation
