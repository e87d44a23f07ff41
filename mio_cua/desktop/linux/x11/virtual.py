"""A private Xvfb with its own window manager, session bus and accessibility bus."""

import contextlib
import os
import random
import secrets
import shutil
import socket
import struct
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import DesktopError
from mio_cua.desktop.common.helper_process import HelperProcess
from mio_cua.desktop.linux.x11.connection import Connection

SIZE = (1280, 800)
_START_TIMEOUT_S = 20
_PACKAGES = {"Xvfb": "xvfb", "openbox": "openbox", "dbus-daemon": "dbus", "at-spi-bus-launcher": "at-spi2-core"}
_HELPER_FOLDERS = "/usr/libexec:/usr/lib/at-spi2-core:/usr/lib:/usr/libexec/at-spi2"
# These would lead an application back to the user's own session.
_SESSION_VARIABLES = """DISPLAY WAYLAND_DISPLAY SESSION_MANAGER AT_SPI_BUS_ADDRESS WINDOWID DESKTOP_STARTUP_ID
    XMODIFIERS GTK_IM_MODULE QT_IM_MODULE XDG_CURRENT_DESKTOP NO_AT_BRIDGE GDK_SCALE""".split()
_FIXED = {"XDG_SESSION_TYPE": "x11", "GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb", "GVFS_DISABLE_FUSE": "1"}
_FAMILY_LOCAL = 256
_DISPLAYS = range(100, 59000)


def _program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path=_HELPER_FOLDERS)


def _free_display() -> int:
    """Pick a display. Xvfb's own pick can take the socket of a server in another network namespace (a host's)."""
    numbers = random.SystemRandom().sample(_DISPLAYS, 100)
    return next((number for number in numbers if not Path(f"/tmp/.X11-unix/X{number}").exists()), numbers[0])


class VirtualDesktop:
    """A program started with the environment `env` appears on this desktop."""

    def __init__(self, env: Mapping[str, str], scope: CancelScope) -> None:
        if missing := [package for name, package in _PACKAGES.items() if not _program(name)]:
            raise DesktopError(
                "A virtual desktop needs programs that are missing.",
                "Install them, on Debian or Ubuntu with: sudo apt-get install {packages}",
                packages=" ".join(missing),
            )
        self._scope = scope
        self._pids: dict[str, int] = {}
        self.folder = Path(tempfile.mkdtemp(prefix="mio-cua-"))
        self.env = {name: value for name, value in env.items() if name not in _SESSION_VARIABLES} | _FIXED
        self._supervisor = HelperProcess("mio_cua.desktop.linux.x11.supervisor", os.environ, str(self.folder))
        try:
            self._start_services()
        except BaseException:
            self.close()
            raise

    def _start_services(self) -> None:
        authority = self.folder / "Xauthority"
        fields = (socket.gethostname().encode(), b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
        entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
        authority.write_bytes(struct.pack(">H", _FAMILY_LOCAL) + entry)
        self.env |= {"XAUTHORITY": str(authority), "XDG_RUNTIME_DIR": str(self.folder)}
        screen = ("-screen", "0", "{}x{}x24".format(*SIZE), "-dpi", "96", "+extension", "Composite")
        options = "-displayfd", "1", *screen, "-nolisten", "tcp", "-noreset", "-auth", str(authority)
        number = self._first_line_of("Xvfb", f":{_free_display()}", *options)
        self.env["DISPLAY"] = f":{number}"
        self._start_service("openbox", "--sm-disable", "--config-file", str(Path(__file__).with_name("openbox.xml")))
        address = f"--address=unix:path={quote(str(self.folder))}/bus"
        bus = self._first_line_of("dbus-daemon", "--session", "--nofork", "--print-address", address)
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus
        # In memory, or switching accessibility on here would change the user's own setting.
        self._start_service("at-spi-bus-launcher", "--launch-immediately", "--a11y=1", GSETTINGS_BACKEND="memory")
        with contextlib.closing(Connection(self.env)) as x:
            x.root.warp_pointer(SIZE[0] - 1, SIZE[1] - 1)  # in the middle it would call up tooltips
            self._await_ready("openbox", lambda: x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK"))
            self._await_ready("at-spi-bus-launcher", lambda: x.text(x.root, "AT_SPI_BUS"))

    def _start_service(self, name: str, *arguments: str, **env: str) -> Path:
        output = self.folder / f"{name}.out"
        output.touch()
        self._pids[name] = self.start([_program(name) or name, *arguments], self.env | env, self.folder, output)
        return output

    def _first_line_of(self, name: str, *arguments: str) -> str:
        output = self._start_service(name, *arguments)
        return self._await_ready(name, lambda: output.read_text().rpartition("\n")[0])

    def _await_ready(self, name: str, probe: Callable[[], object]) -> str:
        self._scope.until(lambda: probe() or not psutil.pid_exists(self._pids[name]), _START_TIMEOUT_S)
        if not (found := probe()):
            raise DesktopError("{name} didn't start: {why}", name=name, why=self._supervisor.last_errors())
        return str(found)

    def start(self, argv: Sequence[str], env: Mapping[str, str], cwd: Path, output: Path | None = None) -> int:
        """Start a program that will end with the desktop. Return its process id, or raise OSError."""
        request = {"argv": list(argv), "env": dict(env), "cwd": str(cwd), "output": output and str(output)}
        try:
            answer = self._supervisor.ask(request)
        except BrokenPipeError:
            raise OSError(f"the virtual desktop has ended ({self._supervisor.last_errors()})") from None
        if "error" in answer:
            raise OSError(answer["error"])
        return int(answer["pid"])

    def close(self) -> None:
        self._supervisor.close()
        shutil.rmtree(self.folder, ignore_errors=True)  # in case the supervisor was killed
