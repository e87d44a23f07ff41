"""What the executor tries by itself, before any of an action's own input is sent."""

import contextlib

from mio_cua.desktop.tree_access import NotInBackground
from mio_cua.scene.graph import Node, Scene
from mio_cua.scene.targets import Query, find, holds
from mio_cua.settings.errors import ActionError
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.hands import Hands
from mio_cua.tools.scrolling import main_area, seek
from mio_cua.tools.workspace import Workspace


def hover_again(work: Workspace, hands: Hands) -> bool:
    """The target may be a control that showed only until the pointer was put back. Returns whether that was tried."""
    point, work.pointer_left = work.pointer_left, None
    if not point or not (node := work.scene.node_at(point)):
        return False
    hands.hover(Aim(node, point))
    hands.settle()
    return True


def scroll_into_view(work: Workspace, hands: Hands, query: Query, action: str | None) -> bool:
    """Scrolls to a target that the tree knows to be out of view. Returns whether there was one."""
    away = [element for element in work.eyes.out_of_view(work.scene) if holds(element.name, query.near or query.text)]
    if not away:
        return False
    box = away[0].box
    areas = [node for node in work.scene.nodes if "scroll" in node.actions and node.surface == away[0].surface]
    in_line = [node for node in areas if node.box.left <= box.center[0] < node.box.right]
    area = Aim(max(in_line, key=lambda node: node.box.area)) if in_line else main_area(work.scene)

    def found(scene: Scene) -> Node | None:
        try:
            return find(scene, query, action)
        except ActionError:
            return None

    above = bool(in_line) and box.top < area.node.box.top
    with contextlib.suppress(NotInBackground):
        seek(work, hands, area, found, "up" if above else "down")
    if not found(work.scene):
        with contextlib.suppress(ActionError):
            hands.send("accessibility", lambda: work.desktop.tree.reveal(away[0].ref))
    if found(hands.settle()):
        hands.remarks.append(tr("it was scrolled into view first"))
    return True
