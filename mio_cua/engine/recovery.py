"""What the executor tries by itself, before any of an action's own input is sent."""

import contextlib

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import matches
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.scrolling.areas import main_area, scrolled_away
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.scene.graph import Node, Scene
from mio_cua.scene.targets import Query, find


def hover_again(work: Runtime, hands: InputDriver) -> bool:
    """The target may be a control that showed only until the pointer was put back. Returns whether that was tried."""
    point, work.pointer_left = work.pointer_left, None
    if not point or not (node := work.scene.node_at(point)):
        return False
    hands.hover(ResolvedTarget(node, point))
    hands.settle()
    return True


def scroll_into_view(work: Runtime, hands: InputDriver, query: Query, action: str | None) -> bool:
    """Scrolls to a target that the tree knows to be out of view. Returns whether there was one."""
    away = scrolled_away(work.eyes.out_of_view(work.scene), work.scene)
    if not (wanted := [pair for pair in away if matches(pair[0].name, query.near or query.text)]):
        return False
    element, holder = wanted[0]

    def found(scene: Scene) -> Node | None:
        try:
            return find(scene, query, action)
        except ActionError:
            return None

    above = element.box.height > 1 and element.box.top < holder.box.top
    with contextlib.suppress(NotInBackground):
        scroll_until(
            work,
            hands,
            ResolvedTarget(holder) if holder.ref else main_area(work.scene),
            found,
            "up" if above else "down",
        )
    if not found(work.scene):
        with contextlib.suppress(ActionError):
            hands.send("accessibility", lambda: work.desktop.tree.reveal(element.ref))
    if found(hands.settle()):
        hands.remarks.append(tr("it was scrolled into view first"))
    return True
