"""Opening, focusing and closing windows."""

from pathlib import Path

from pydantic import Field

from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.launching import Launch
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Tool, ToolResult
from mio_cua.guard.commands import is_terminal
from mio_cua.guard.limits import app_is_allowed
from mio_cua.guard.privacy import launch_objection
from mio_cua.scene.graph import Window
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.text import describe_window, quote

_LOADING_S, _FIRST_PAINT_S, _WAKING_S = 30.0, 5.0, 2.0
_MOST_RIVALS = 10
_TITLE_BAR = 40  # the system draws that
_BUSY_S = 0.5  # less than it takes us to start, so that the Enter which started us doesn't count


class LaunchApp(Tool):
    """Open an application by name or kind (calculator, text editor, file manager, browser), a file or a URL; \
or an application and then a file."""

    tool, kind = "launch", "window"

    command: str = Field(min_length=1, max_length=4000)

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        launch = work.desktop.launcher.resolve(self.command)
        if not app_is_allowed([launch.name, Path(launch.argv[0]).name, *launch.window_names], work.settings):
            raise ActionError("allowed_apps or blocked_apps rules {name} out.", name=launch.name)
        if why := launch_objection(launch, work.settings):
            raise ActionError("That window is off limits: {why}.", why=why)
        secrecy = [work.paths.secrecy(work.paths.locate(file)) for file in launch.files]
        if launch.runs_commands or is_terminal(Path(launch.argv[0]).stem):
            return tr(
                "it runs a shell, a script or a program that is not a registered application: {line}",
                line=quote(self.command, 4000),
            )
        return next(filter(None, secrecy), None)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        launcher = work.desktop.launcher
        launch = launcher.resolve(self.command)
        asleep = launcher.put_away(launch, work.windows())
        if asleep and not work.claims.of_others([asleep]):
            if not asleep.hidden or _wake(work, hands, asleep):
                FocusWindow(title=asleep.id).run(work, hands, target)
                return ToolResult(True, tr("it was running already, so it was not started again"))
            hands.checks.require(tr("it is running hidden, and may start a second time"), in_window=False)
        busy = not launch.in_tab and _person_is_busy(work)
        behind = (hands.background or busy) and not launch.in_tab
        if not behind:
            work.desktop.background.shield(())
        hands.send(None, lambda: _start(work, launch, behind), behind=behind, launching=True)
        opened = work.target
        for window in work.eyes.listed(work.target).surfaces:  # one that is still loading is not frozen
            work.desktop.answers(window, _LOADING_S)
        hands.settle()
        work.scope.until(lambda: work.refresh().nodes or not work.scene.window, _FIRST_PAINT_S, 0.2)
        for window in work.desktop.windows():
            if window.id == opened:
                work.check_allowed(window)
        return ToolResult(bool(work.scene.window), tr("it was opened behind the person's window") * busy)


def _start(work: Runtime, launch: Launch, behind: bool) -> None:
    """Starts the application and makes its window the target, without landing in a window of another run's."""
    launcher, claims = work.desktop.launcher, work.claims
    if launch.in_tab:
        work.retarget(launcher.launch(launch), opened_by_us=True)
        return
    for _ in range(_MOST_RIVALS):
        with claims.launching(launch, work.desktop.windows):
            used = list(filter(launch.could_show, claims.used_by_others(work.desktop.windows())))
            theirs = claims.of_others(used)
            if apart := (used and launch.in_own_window()) or (not theirs and launch):
                window = launcher.launch(apart, behind, theirs if apart is launch else used)
                if window.id not in [other.id for other in theirs]:
                    work.claim(window)  # before the next launch can start
                break
        claims.await_release(theirs[0])
    else:
        raise ActionError("Other runs keep using {name}.", "Let them end, or use --desktop virtual.", name=launch.name)
    work.retarget(window, opened_by_us=True)


class FocusWindow(Tool):
    """Make the window with this in its title the target."""

    tool, kind = "focus_window", "window"

    title: str = Field(min_length=1)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        window = work.find_window(self.title)
        work.claim(window)
        behind = hands.background or window.is_tab or (_person_is_busy(work) and not window.minimized)
        if not behind:
            work.guard.lease.take()
        if window.hidden and not _wake(work, hands, window):
            raise ActionError(
                "{window} stays hidden.", "A person can open it from the tray.", window=describe_window(window)
            )
        work.retarget(window)
        work.refresh()
        if behind:
            return ToolResult(True, tr("it is the target, and was left where it is"))
        if not work.bring_forward(window):
            raise PartialInputError(
                "{window} is the target, but didn't take the focus.", window=describe_window(window)
            )
        return ToolResult(confirmed=True)


def _person_is_busy(work: Runtime) -> bool:
    lately = work.settings.input == "auto" and work.guard.lease.person_acted_within(_BUSY_S)
    return lately and any(window.active for window in work.desktop.windows())


def _wake(work: Runtime, hands: InputDriver, window: Window) -> bool:
    """Shows a hidden window. Some toolkits leave it blank unless they showed it themselves; it is then hidden again."""
    if hands.background:
        raise NotInBackground(tr("such input would raise the window"))

    def is_drawn() -> bool:
        look = work.eyes.look(window.id)
        below_title = [node for node in look.scene.nodes if node.box.top > window.box.top + _TITLE_BAR or node.ref]
        return bool(below_title)

    work.guard.lease.take()
    with work.guard.lease.acting():
        work.desktop.activate(window)
    if not (drawn := work.scope.until(is_drawn, _WAKING_S, 0.05)):
        work.desktop.hide(window)
    return drawn


class CloseWindow(Tool):
    """Close a window; by default the target, or its dialog."""

    tool, kind = "close_window", "window"

    title: str | None = None

    def _window(self, work: Runtime) -> Window:
        if self.title:
            return work.find_window(self.title)
        window = work.require_window()
        return keyboard_surface(work.scene.surfaces) if work.scene.surfaces else window

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        return work.risks.of_closing(self._window(work))

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        window = self._window(work)
        work.desktop.check_operable(window)
        work.claim(window)
        hands.send(None, lambda: work.desktop.close_window(window), behind=work.settings.input != "real")
        hands.settle()
        if all(other.id != window.id or other.hidden for other in work.windows()):
            return ToolResult(confirmed=True)
        work.retarget(window)  # it may be asking whether to save
        work.refresh()
        return ToolResult(detail=tr("it is still open"))
