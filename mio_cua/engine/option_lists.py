"""Finds an item in an open menu or list, which may have to be scrolled."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import ToolContext
from mio_cua.engine.widget_quirks import is_under_menu_arrow
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.scene.targets import NotFound, Query, find

Options = Callable[[Scene], Scene]  # cuts a scene down to the items


def only(scene: Scene, nodes: Iterable[Node]) -> Scene:
    return replace(scene, nodes=tuple(nodes))


def popups_of(scene: Scene) -> list[Window]:
    return [surface for surface in scene.surfaces if surface.kind == "popup"]


def opened_since(closed: Scene, scene: Scene) -> Scene:
    """Return what a click has opened: the new popups, or else the new nodes of a list that is drawn in the window."""
    popups = {popup.id for popup in popups_of(scene)} - closed.layout
    listed = [node for node in scene.nodes if node.surface in popups]
    return only(scene, listed or (node for node in scene.nodes if node.id not in closed.by_id))


def find_option(ctx: ToolContext, name: str, options: Options, area: ResolvedTarget | None) -> Node:
    """Return the item of this name, scrolling the area for it if one is given. Raise NotFound if there is none."""

    def in_view(scene: Scene) -> bool:
        try:
            return not is_under_menu_arrow(find(options(scene), Query(name), "click"), scene)
        except NotFound:
            return False

    # The near misses are those of the list as it opened.
    try:
        find(options(ctx.scene), Query(name), "click")
        missing = None
    except NotFound as error:
        missing = error
    # The wheel over a drop-down that didn't open would change its value.
    if area and options(ctx.scene).nodes and not scroll_until(ctx, area, in_view) and missing:
        raise missing
    return find(options(ctx.scene), Query(name), "click")
