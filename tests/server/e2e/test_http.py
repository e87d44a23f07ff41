"""`serve`, `call`, and the live page in Chromium."""

import contextlib
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.browser import Browser
from support.process import COMMAND, cli, eventually


def test_the_gate_and_the_limits(users_desktop, serve):
    served = serve()
    port, token = served.port, served.token
    assert len(token) == 43
    assert [c.laddr.ip for c in psutil.Process(served.process.pid).net_connections("inet")] == ["127.0.0.1"]
    made = json.dumps({"path": "made"})
    refusals = [
        (401, {"Authorization": None}),
        (401, {"Authorization": f"Bearer {token[:-1]}"}),
        (401, {"Authorization": token}),
        (401, {"Authorization": None, "Cookie": f"token={token}"}),
        *[(421, {"Host": host}) for host in (f"a.example:{port}", "127.0.0.1", f"127.0.0.1.example:{port}")],
        *[(403, {"Origin": origin}) for origin in ("null", "http://127.0.0.1", f"http://127.0.0.1:{port}.example")],
    ]
    for status, headers in refusals:
        for path in ("/tools/make_dir", "/mcp", "/live/stop"):
            assert served.request("POST", f"{path}?token={token}", made, **headers)[0] == status
        for path in ("/health", "/openapi.json", "/live/state", "/live/frame"):
            assert served.request("GET", path, **headers)[0] == status
    assert not (users_desktop.folder / "made").exists()
    assert served.request("POST", "/tools/make_dir", made, Origin=f"http://127.0.0.1:{port}")[0] == 200
    assert (users_desktop.folder / "made").is_dir() and json.loads(served.request("GET", "/health")[1])[
        "state"
    ] == "ready"

    waiting = served.send("POST", "/tools/sleep", '{"seconds": 200}')
    assert eventually(lambda: served.do("status").json["doing"] == "sleep")
    for tool, body, status, named in (
        ("type", json.dumps({"text": "x" * 20_001}), 400, "text: String should have at most 20000"),
        ("act", json.dumps({"steps": [{"tool": "sleep"}] * 101}), 400, "steps: List should have at most 100"),
        ("wait_for", '{"text": "a", "timeout_s": 301}', 400, "timeout_s: Input should be less than or equal to 300"),
        ("click", "[1]", 400, "JSON object"),
        ("click", "[" * 100_000, 400, "JSON object"),
        ("clik", "{}", 404, "mio_click"),
    ):
        answer = served.request("POST", f"/tools/{tool}", body)
        assert answer[0] == status and named in answer[1].decode()
    for path in ("/mcp", "/tools/type"):
        assert served.request("POST", path, **{"Content-Length": str(2 << 20)})[0] == 413
    queued = [served.send("POST", "/tools/make_dir", '{"path": "late"}') for _ in range(32)]
    assert eventually(lambda: served.do("status").json["waiting"] == 32)
    assert served.request("POST", "/tools/list_windows")[0] == 429
    for connection in queued:
        connection.close()
    served.do("status")
    waiting.close()
    assert eventually(lambda: not served.call("list_windows").is_error)
    assert not (users_desktop.folder / "late").exists()

    described = json.loads(served.request("GET", "/openapi.json")[1])
    schema = described["paths"]["/tools/mio_key"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert schema["required"] == ["keys"]
    assert "Give another with --port" in cli("serve", "--port", port).stderr


def test_concurrent_calls_never_interleave(users_desktop, serve, exits):
    _, log = users_desktop.key_logger("logger")
    served, texts = serve(), ["abcdefghij", "klmnopqrst", "ABCDEFGHIJ", "0123456789"]
    clients = [served, served, *(exits.enter_context(contextlib.closing(served.assistant())) for _ in range(2))]

    def send(client, text):
        return client.do(
            "act", window="logger", steps=[{"tool": "type", "text": part} for part in (text[:5], text[5:])]
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, clients, texts))
    assert sorted(re.findall(".{10}", log.read_text())) == sorted(texts)


@pytest.mark.full
def test_call_alone_and_through_a_server(users_desktop, serve, monkeypatch):
    probe = users_desktop.probe()
    assert cli("call", "mio_click", '{"target": "Alpha", "window": "Probe"}').returncode == 0
    for words, status, named in (
        (["click", "element_id=1"], 2, "element_id needs a process that lasts"),
        (["hold", "keys=shift"], 2, "hold needs"),
        (["record", "action=start"], 2, "record needs"),
        (["click", "{target: Alpha}"], 2, "write NAME=VALUE"),
        (["read_file", "path=missing"], 1, "refused"),
    ):
        done = cli("call", *words)
        assert done.returncode == status and named in done.stdout + done.stderr
    cli("stop")
    assert cli("call", "click", "target=Alpha").returncode == 3

    monkeypatch.setenv("MIO_CUA_TOKEN", token := "t" * 40)
    served = serve()
    assert token not in str(served.printed)
    assert [file.stat().st_mode & 0o77 for file in users_desktop.folder.glob(".mio_cua/servers/*")] == [0]
    [id_] = re.findall(r'\[(\d+)\]"Bravo"', cli("call", "observe_scene").stdout)
    assert json.loads(cli("call", "click", f"element_id={id_}", "--json").stdout)["receipts"][0]["node_id"] == int(id_)
    probe.shows(events=["Alpha", "Bravo"])
    (users_desktop.folder / "below").mkdir()
    monkeypatch.chdir("below")
    cli("call", "write_file", "path=a.txt", "content=007 \x1b[2J你好")
    assert (users_desktop.folder / "below/a.txt").read_text() == "007 \x1b[2J你好"
    assert "007 \\u001b[2J你好" in cli("call", "read_file", "path=a.txt").stdout
    served.process.kill()
    served.process.wait()
    assert "an earlier stop" in cli("call", "status").stdout


@pytest.fixture
def browser():
    with contextlib.closing(Browser()) as made:
        yield made


def test_the_live_page_shows_a_virtual_desktop_and_stops_it(serve, browser):
    served = serve("--desktop", "virtual")
    browser.open(served.printed["Live"].partition("#")[0])
    assert eventually(lambda: "#token" in browser.text("#summary"))
    browser.value(f"location.hash = 'token={served.token}'")
    served.do("launch", command="calculator")
    served.call("click", target="7")
    served.call("read_file", path=(markup := "<img src=x onerror=alert(1)>"))
    assert eventually(lambda: markup in browser.text("#log"))
    assert "0 → 7" in browser.text("#log") and browser.value("location.hash") == ""
    assert eventually(lambda: browser.value("picture.getAttribute('viewBox')") == "0 0 1280 800")
    assert eventually(lambda: '"sqrt"' in browser.value("nodes.textContent"))
    browser.value("document.getElementById('stop').click()")
    assert eventually(lambda: browser.text("#status") == "Stopped")
    assert served.request("POST", "/tools/click", '{"target": "7"}')[0] == 423
    assert [
        problem for problem in browser.problems if not re.match("(blob:)?http://127.0.0.1", problem.get("url", ""))
    ] == []


def test_run_watch_opens_the_page_whose_button_ends_the_run(users_desktop, browser):
    (opener := users_desktop.folder / "opener").write_text('#!/bin/sh\necho "$1" > url.part; mv url.part url')
    opener.chmod(0o755)
    steps = 'open calculator; click "7"; wait for "never"; wait for "never"'
    command = [*COMMAND, "run", steps, "--watch", "--desktop", "virtual", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"BROWSER": str(opener)}) as run:
        assert eventually((users_desktop.folder / "url").exists)
        assert "token" not in (users_desktop.folder / "url").read_text()
        browser.open((users_desktop.folder / "url").read_text().strip())
        browser.await_load()  # of the page that it forwards to
        assert eventually(lambda: "0 → 7" in browser.text("#log") and browser.value("frame.href.baseVal"))
        browser.value("document.getElementById('stop').click()")
        assert eventually(lambda: browser.text("#status") == "ABORTED")
        assert json.loads(run.stdout.read())["summary"] == "Stopped by the live page."
