"""Finds an item in an open menu or list, which may have to be scrolled."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from difflib import SequenceMatcher

from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import bare, matches
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import ToolContext
from mio_cua.engine.widget_quirks import is_under_menu_arrow
from mio_cua.scene.graph import CONTAINERS, ICON, Node, Scene, Window
from mio_cua.scene.targets import NotFound, Query, find
from mio_cua.scene.text import quote

_MAX_LISTED = 30
_MAX_LEVELS = 8
Options = Callable[[Scene], Scene]  # cuts a scene down to the items


def only(scene: Scene, nodes: Iterable[Node]) -> Scene:
    return replace(scene, nodes=tuple(nodes))


def popups_of(scene: Scene) -> list[Window]:
    return [surface for surface in scene.surfaces if surface.kind == "popup"]


def opened_since(closed: Scene, scene: Scene) -> Scene:
    """Return what a click has opened: the new popups, or else the new nodes of a list that is drawn in the window."""
    popups = {popup.id for popup in popups_of(scene)} - closed.layout
    shown = [node for node in scene.nodes if node.surface in popups]
    return only(scene, shown or (node for node in scene.nodes if node.id not in closed.by_id))


def names_in(items: Scene) -> list[str]:
    """Return the items' names. Where the tree has them, readings of pixels are left out."""
    named = [node for node in items.nodes if node.name and node.role not in CONTAINERS and ICON not in node.states]
    return [node.name for node in [node for node in named if node.ref] or named]


def listed(names: Iterable[str], wanted: str) -> str:
    """Return the names in their order, or of a long list those that are most like the wanted one."""
    distinct = list(dict.fromkeys(names))
    kept = set(sorted(distinct, key=lambda name: -likeness(name, wanted))[:_MAX_LISTED])
    shown = ", ".join(quote(name.rstrip(".…") or name, 50) for name in distinct if name in kept)
    return shown + (", …" if len(distinct) > len(kept) else "") or tr("none")


def likeness(name: str, wanted: str) -> float:
    """Score from 0 to 1 how well an item's name fits. One that holds the wanted words ranks high."""
    if matches(name, wanted):
        return 1
    has_words = re.search(rf"(?<!\w){re.escape(bare(wanted))}", bare(name))
    return max(0.8 if has_words else 0, 0.9 * SequenceMatcher(None, bare(name), bare(wanted)).ratio())


def find_option(ctx: ToolContext, name: str, options: Options, area: ResolvedTarget | None) -> Node:
    """Return the item of this name, scrolling the area for it if one is given. NotFound lists those that were seen."""
    seen = names_in(options(ctx.scene))

    def in_view(scene: Scene) -> bool:
        seen.extend(names_in(options(scene)))
        try:
            return not is_under_menu_arrow(find(options(scene), Query(name), "click"), scene)
        except NotFound:
            return False

    # The wheel over a drop-down that didn't open would change its value.
    if area and options(ctx.scene).nodes:
        scroll_until(ctx, area, in_view)
    try:
        return find(options(ctx.scene), Query(name), "click")
    except NotFound:
        if any(matches(other, name) for other in seen):  # it is disabled
            raise
        raise NotFound(
            "There is no option {name}.", "The options: {names}.", name=quote(name), names=listed(seen, name)
        ) from None


def close_popups(ctx: ToolContext, keeping: Container[str] = ()) -> None:
    for _ in range(_MAX_LEVELS):
        if all(popup.id in keeping for popup in popups_of(ctx.scene)):
            return
        ctx.input.press(Chord((), "esc"))
        ctx.input.settle()
