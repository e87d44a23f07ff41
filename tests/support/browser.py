"""Headless Chromium with no network, driven through its debugging pipe."""

import base64
import contextlib
import fcntl
import itertools
import json
import os
import subprocess
import tempfile

_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--no-first-run", "--no-proxy-server"),
    *("--disable-background-networking", "--disable-component-update", "--disable-breakpad", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class Browser:
    """`problems` holds what the page threw, logged or asked for."""

    def __init__(self, size=(1400, 860)):
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (its_in, out), (in_, its_out) = os.pipe(), os.pipe()
        its = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_in, its_out)]
        self._process = subprocess.Popen(
            [
                "bash",
                "-c",
                f'exec "$@" 3<&{its[0]} 4>&{its[1]}',
                "-",
                "chromium",
                *_FLAGS,
                f"--user-data-dir={self._profile.name}",
            ],
            pass_fds=its,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for end in (its_in, its_out, *its):
            os.close(end)
        self._out, self._in, self._buffer = out, in_, b""
        self._ids, self._session, self.problems = itertools.count(1), {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.resize(*size)

    def send(self, method, **params):
        os.write(
            self._out,
            json.dumps({"id": (id_ := next(self._ids)), "method": method, "params": params} | self._session).encode()
            + b"\0",
        )
        answer = self._until(lambda message: message.get("id") == id_)
        assert "error" not in answer, answer
        return answer["result"]

    def _until(self, wanted):
        while True:
            while b"\0" not in self._buffer:
                more = os.read(self._in, 1 << 20)
                assert more, "Chromium has ended"
                self._buffer += more
            text, _, self._buffer = self._buffer.partition(b"\0")
            message = json.loads(text)
            method, params = message.get("method"), message.get("params")
            if method in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
                self.problems.append(params)
            elif method == "Network.requestWillBeSent" and params["type"] != "Document":
                self.problems += [params["request"]] * (not params["request"]["url"].startswith("data:"))
            if wanted(message):
                return message

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefers(self, scheme):
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def open(self, url):
        self.send("Page.navigate", url=url)
        self.await_load()

    def await_load(self):
        self._until(lambda message: message.get("method") == "Page.loadEventFired")

    def value(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def press(self, *keys):
        for key in keys:
            code = {"Enter": 13, "Escape": 27, "Tab": 9}.get(key, 0)
            typed = {"text": key} if len(key) == 1 else {"text": "\r"} if key == "Enter" else {}
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, **typed)
            self.send("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def close(self):
        os.close(self._out)  # which ends it
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        self._process.kill()
        os.close(self._in)
        self._profile.cleanup()
