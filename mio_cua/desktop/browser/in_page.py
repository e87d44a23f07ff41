"""The few scripts that we run in a page. They run in an isolated world, which the page can't alter."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from mio_cua.desktop.browser.link import Refused
from mio_cua.desktop.browser.session import DebuggerSession, Facts

_FOCUSED_SELECT = """(() => {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (/^I?FRAME$/.test(focused?.tagName)) return "in a frame";
  const dropsDown = focused?.tagName == "SELECT" && !focused.multiple && focused.size < 2 && focused.length
    && getComputedStyle(focused).appearance != "base-select";
  return dropsDown && document.hasFocus() && focused.matches(%s) ? focused : null })()"""
_OPTIONS = """function () { return { chosen: this.selectedIndex, open: this.matches(":is(:open)"),
  options: [...this.options].map(o => [o.hidden ? "" : o.label, o.matches(":disabled") || o.hidden]) } }"""
_CHOOSE = """function (index) { if (this.selectedIndex == index) return; this.selectedIndex = index;
  for (const kind of ["input", "change"])
    this.dispatchEvent(new Event(kind, { bubbles: true, composed: kind == "input" })) }"""
# Last, so that the page's own listeners find the event as it was.
_NO_MENU = """addEventListener("contextmenu", event => event.preventDefault(),
  { once: true, signal: AbortSignal.timeout(2000) })"""


class SelectElementState(NamedTuple):
    session: str | None
    object_id: str
    options: list[tuple[str, bool]]
    chosen: int
    is_open: bool


def _frames(tree: Facts) -> Iterator[str]:
    yield tree["frame"]["id"]
    for child in tree.get("childFrames", ()):
        yield from _frames(child)


def _in_each_frame(session: DebuggerSession, script: str) -> Iterator[tuple[str | None, Facts]]:
    """Run a script in each frame, the main one first. A frame may disappear at any moment."""
    for process in (None, *(own for own, _ in session.frames.values())):
        with contextlib.suppress(Refused):
            for frame in _frames(session.call("Page.getFrameTree", process)["frameTree"]):
                with contextlib.suppress(Refused):
                    world = session.call("Page.createIsolatedWorld", process, frameId=frame, worldName="mio-cua")
                    params = {"expression": script, "contextId": world["executionContextId"]}
                    yield process, session.call("Runtime.evaluate", process, **params)["result"]


def _call_on(session: DebuggerSession, process: str | None, object_id: str, function: str, *arguments: Any) -> Any:
    given = [{"value": argument} for argument in arguments]
    params = {"objectId": object_id, "functionDeclaration": function, "arguments": given, "returnByValue": True}
    return session.call("Runtime.callFunctionOn", process, **params)["result"].get("value")


def opened_select(session: DebuggerSession, by_click: bool) -> SelectElementState | None:
    """Return the drop-down that the last input opened, or would have opened in a tab that is shown."""
    script = _FOCUSED_SELECT % ('":hover"' if by_click else '"*"')
    for number, (process, found) in enumerate(_in_each_frame(session, script)):
        if found.get("subtype") == "node":
            facts = _call_on(session, process, found["objectId"], _OPTIONS)
            return SelectElementState(process, found["objectId"], facts["options"], facts["chosen"], facts["open"])
        if not number and not found.get("value"):
            break
    return None


def choose(session: DebuggerSession, select: SelectElementState, index: int) -> None:
    _call_on(session, select.session, select.object_id, _CHOOSE, index)


def keep_context_menu_shut(session: DebuggerSession) -> None:
    """Suppress the browser's context menu, which would take the person's pointer."""
    list(_in_each_frame(session, _NO_MENU))
