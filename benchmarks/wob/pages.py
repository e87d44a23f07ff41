"""MiniWoB++ (Farama Foundation, MIT licence), shown in Chromium on a virtual desktop.

Each page's time limit is lifted, its score board is hidden, and its cover at the end says only "Over".
Only this harness can ask a page anything.
"""

import contextlib
import functools
import json
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from mio_cua import AgentConfig
from mio_cua.desktop.common.launch_profiles import with_profile
from mio_cua.desktop.common.launching import Launch
from mio_cua.desktop.options import DesktopOptions
from mio_cua.session.environment import Environment
from mio_cua.session.session import Session

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / ".cache/miniwob"
HTML = PACKAGE / "miniwob/html"


def task_types() -> list[str]:
    if not HTML.exists():
        install = ("-m", "uv", "pip", "install", "--no-deps", "--target", PACKAGE, "miniwob==1.1.0")
        subprocess.run([sys.executable, *install], check=True)
    return sorted(page.stem for page in HTML.glob("miniwob/*.html"))


class Stage:
    def __init__(self, session: Session) -> None:
        self.session, self._window = session, ""
        self._questions, self._answers = queue.SimpleQueue[str](), queue.SimpleQueue[Any]()
        stage = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path != "/core/core.js":
                    return super().do_GET()
                return self._send(
                    b"\n".join(map(Path.read_bytes, (HTML / "core/core.js", HERE / "episode.js", HERE / "solvers.js")))
                )

            def do_POST(self) -> None:
                """An answer, to which the next question is the reply."""
                stage._answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self._send(stage._questions.get().encode())

            def _send(self, body: bytes) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "text/javascript; charset=utf-8")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments: Any) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=str(HTML)))
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def ask(self, script: str) -> Any:
        self._questions.put(script)
        return self._answers.get(timeout=30)

    def show(self, task: str, seed: int) -> str:
        """Starts the episode, and returns its instruction."""
        url, runtime = (
            f"http://127.0.0.1:{self.server.server_port}/miniwob/{task}.html?seed={seed}",
            self.session.runtime,
        )
        if self._window:
            instruction = self.ask(f"leave({url!r})")
        else:
            (profile := self.session.options.folder / "chromium/Default").mkdir(parents=True)
            (profile / "Preferences").write_text('{"credentials_enable_service": false}')  # no offer to save a password
            argv = with_profile(
                ["chromium", f"--app={url}", "--window-size=520,420"], self.session.options.folder, offline=True
            )
            self._window = runtime.desktop.launcher.launch(Launch("chromium", tuple(argv))).id
            instruction = self._answers.get(timeout=30)
            runtime.scope.sleep(2)
        runtime.start_in(self._window)
        runtime.scope.sleep(0.3)
        return str(instruction)

    def reward(self) -> float | None:
        """None while the episode goes on. It is the raw one, which time doesn't lessen."""
        return self.ask("WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null")


@contextlib.contextmanager
def staged(**settings: Any) -> Iterator[Stage]:
    """The guard's questions, such as before a Delete, get a yes."""
    task_types()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = DesktopOptions(folder=Path(folder), private_home=True)
        config = AgentConfig(desktop="virtual", **settings)
        with contextlib.closing(
            Session(config, confirm=lambda question: True, environment=Environment(options), persistent=False)
        ) as session:
            session.start()
            with (stage := Stage(session)).server:
                yield stage
                stage.server.shutdown()
