"""How a run ends: work in flight, unfinished saves, and applications that are closed properly."""

import shutil
import subprocess
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from support.batches import results, write_tasks
from support.process import COMMAND, ROOT, cli, eventually

from mio_cua import Acted, Agent, AgentConfig, MioError, Session, Task
from mio_cua.session import in_flight

PAGE = """<!doctype html><meta charset=utf-8><title>Entry</title><body style="font:18px sans-serif">
<style>@keyframes turn {to {rotate: 360deg}} i {display: block; width: 30px; height: 30px; border: 6px solid #ddd;
  border-top-color: #000; border-radius: 50%; animation: turn .7s linear infinite}</style>
<label>Name <input id=n></label> <button id=b onclick="add()">Add</button>
<button onclick="confirm('Remove the entry?')">Withdraw</button><p id=o></p><script>
function add() {
  const name = n.value;
  SIGN;
  setTimeout(async () => {
    if (name.includes("@")) return o.textContent = "Error: record not saved";
    await fetch("/", {method: "POST", body: name});
    o.textContent = "Record saved";
  }, DELAY);
}</script>"""
SAYS_SO = "o.textContent = 'Saving...'"


@pytest.fixture
def site():
    """A server on loopback that keeps what is posted to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            is_file = self.path == "/slow.bin"
            self.send_header("Content-Type", "application/octet-stream" if is_file else "text/html")
            self.end_headers()
            for part in [bytes(2048)] * 60 if is_file else [server.page.encode()]:
                self.wfile.write(part)
                time.sleep(0.1 * is_file)

        def do_POST(self):
            server.stored.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.do_GET()

        def log_message(self, *_):
            pass

    def serve(sign=SAYS_SO, delay_ms=1500):
        server.page = PAGE.replace("SIGN", sign).replace("DELAY", str(delay_ms))
        return f"http://127.0.0.1:{server.server_port}/"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.stored, server.serve = [], serve
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(task, **settings):
    return Agent(AgentConfig(desktop="virtual", **settings), confirm=lambda question: True).run(task)


def entering(url, name):
    return f'open "{url}"; type "{name}" into "Name"; click "Add"'


@pytest.mark.parametrize(
    ("sign", "delay_ms", "tree"),
    [
        (SAYS_SO, 4000, False),
        ("n.value = ''; b.disabled = true", 1500, True),
        pytest.param("o.textContent = 'Entries: 1'", 1500, True, marks=pytest.mark.full),
        pytest.param(SAYS_SO, 4000, True, marks=pytest.mark.full),
        pytest.param("o.innerHTML = '<i></i>'", 5000, True, marks=pytest.mark.full),
        pytest.param("b.textContent = 'Hetkinen…'", 5000, True, marks=pytest.mark.full),
    ],
)
def test_a_late_post_arrives_before_the_desktop_ends(site, sign, delay_ms, tree):
    result = run(entering(site.serve(sign, delay_ms), "Ann"), tree=tree)
    assert (result.status, site.stored, result.verified) == ("SUCCESS", ["Ann"], False), result.summary


def test_a_late_error_fails_written_steps_even_beside_a_check_of_their_own_typing(site):
    result = run(entering(site.serve(), "ann@home") + '; expect "ann@home"')
    assert (result.status, site.stored) == ("FAIL", [])
    assert "Error: record not saved" in result.summary


@pytest.mark.full
def test_an_error_that_the_steps_expect_is_no_failure(site):
    result = run(entering(site.serve(delay_ms=0), "ann@home") + '; expect "Error"')
    assert (result.status, result.verified, result.doubts) == ("SUCCESS", True, [])


def test_work_that_never_ends_fails_the_run(site, monkeypatch):
    monkeypatch.setattr(in_flight, "WORK_S", 1)
    monkeypatch.setattr(in_flight, "_SIGN_S", 1)
    result = run(entering(site.serve(delay_ms=10**7), "Ann"))
    assert (result.status, 'still shows "Saving..."' in result.summary) == ("FAIL", True)


def test_a_question_that_is_left_unanswered_fails_the_run(site):
    result = run(f'open "{site.serve()}"; click "Withdraw"')
    assert (result.status, "Remove the entry?" in result.summary) == ("FAIL", True)


@pytest.mark.full
@pytest.mark.parametrize("tree", [True, False])
@pytest.mark.parametrize("toolkit", ["qt", "gtk3"])
def test_other_toolkits_are_waited_for_and_their_errors_are_seen(home, toolkit, tree):
    steps = f'open "/usr/bin/python3 {ROOT}/tests/support/entry/{toolkit}.py"; type "NAME"; press tab; press space'
    result = run(steps.replace("NAME", "a@b"), tree=tree)
    assert (result.status, "reported an error" in result.summary) == ("FAIL", True), result.summary
    result = run(steps.replace("NAME", "Ann"), tree=tree)
    assert (result.status, result.doubts, (home / "stored.txt").read_text()) == ("SUCCESS", [], "Ann")


@pytest.mark.full
@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_a_save_that_the_disk_refuses_fails(home, editor):
    (folder := home / "gone").mkdir()
    (folder / "memo.txt").touch()

    def block_the_path(event):
        if isinstance(event, Acted) and event.call.tool == "type":
            folder.rename(home / "moved")
            folder.touch()

    agent = Agent(AgentConfig(desktop="virtual"), on_event=block_the_path)
    result = agent.run(f'open "{editor} gone/memo.txt"; type "text"; press ctrl+s')
    assert (result.status, result.steps, (home / "moved/memo.txt").read_text()) == ("FAIL", 3, ""), result.summary


@pytest.mark.full
def test_a_download_is_waited_for(home, site):
    url = site.serve("location = '/slow.bin'", delay_ms=10**7)
    assert run(f'open "{url}"; click "Add"').status == "SUCCESS"
    assert [path.stat().st_size for path in home.rglob("slow.bin")] == [60 * 2048]


@pytest.mark.full
def test_each_task_of_a_batch_waits_for_its_own_post(site, home):
    url = site.serve(delay_ms=3000)
    write_tasks(home, *({"id": name, "instruction": entering(url, name)} for name in ("Ann", "b@d")))
    assert cli("batch", "tasks.jsonl").returncode == 1
    assert ([row["status"] for row in results(home)], site.stored) == (["SUCCESS", "FAIL"], ["Ann"])


def test_a_session_waits_too(site):
    with Session(AgentConfig(desktop="virtual")) as session:
        session.open(site.serve(delay_ms=3000))
        session.type("Bo", into="Name")
        session.click("Add")
    assert (site.stored, session.result.status) == (["Bo"], "SUCCESS")


@pytest.mark.parametrize("editor", ["mousepad", pytest.param("featherpad", marks=pytest.mark.full)])
def test_unsaved_text_is_named_and_does_not_trouble_the_next_run(home, editor):
    (home / "memo.txt").write_text("old\n")
    result = run(f'open "{editor} memo.txt"; type "lost "', tree=editor == "mousepad")
    assert result.status == "SUCCESS"
    assert len([doubt for doubt in result.doubts if "memo.txt" in doubt and "unsaved" in doubt]) == 1, result.doubts
    result = run(f'open "{editor} memo.txt"; press ctrl+home; type "kept "; press ctrl+s')
    assert (result.status, result.doubts, (home / "memo.txt").read_text()) == ("SUCCESS", [], "kept old\n")
    assert any("memo.txt" in change and "was saved" in change for change in result.changes)


def test_a_save_that_stops_at_its_dialog_fails():
    result = run('open "mousepad"; type "draft"; press ctrl+s')
    assert (result.status, "The save didn't finish" in result.summary) == ("FAIL", True)
    with pytest.raises(MioError, match="The save didn't finish"), Session(AgentConfig(desktop="virtual")) as session:
        session.open("mousepad")
        session.type("draft")
        session.press("ctrl+s")
    assert session.result.status == "FAIL"


@pytest.mark.full
def test_resuming_does_not_turn_lost_work_into_success():
    agent = Agent(AgentConfig(desktop="virtual"))
    assert agent.run('open "mousepad"; type "draft"; press ctrl+s').status == "FAIL"
    assert [agent.resume().status for _ in range(2)] == ["FAIL", "FAIL"]
    assert run('open "mousepad"; type "draft"; press ctrl+s; open "galculator"', max_steps=3).status == "ABORTED"
    result = Agent(AgentConfig(desktop="virtual", max_steps=9)).resume()
    assert (result.status, "The save didn't finish" in result.summary) == ("FAIL", True), result.summary


def test_a_check_before_the_last_change_verifies_nothing():
    assert not run('open "galculator"; expect "sqrt"; click "7"').verified
    result = run(Task(instruction='open "galculator"; click "7"; click "8"', expect="78"))
    assert (result.verified, result.checks, result.doubts) == (True, ['"78"'], [])
    assert "display: 0 → 78" in result.changes


@pytest.mark.full
def test_a_command_in_a_terminal_is_waited_for(home):
    result = run('open "xterm -e bash --norc"; type "sleep 4; touch made"; press enter')
    assert (result.status, (home / "made").exists()) == ("SUCCESS", True)


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")
@pytest.mark.timeout(600)
@pytest.mark.parametrize("tree", [True, False])
def test_a_spreadsheet_is_saved_or_said_not_to_be_and_no_lock_stays(home, tree):
    def convert(name, to):
        subprocess.run(["soffice", "--headless", "--convert-to", to, name], check=True, capture_output=True)

    (home / "sums.csv").write_text("1,2\n")
    convert("sums.csv", "xlsx")
    edit = 'open "libreoffice --calc sums.xlsx"; wait for "Did you know?" up to 90 s; click "OK"'
    edit += '; type "55"; press enter'
    outcomes = []
    for steps in (edit, f"{edit}; press ctrl+s", f"{edit}; press ctrl+s; click 'Use Excel*'"):
        result = run(steps, tree=tree)
        outcomes.append((result.status, bool(result.doubts)))
        assert not list(home.glob(".~lock*"))
    assert outcomes == [("SUCCESS", True), ("FAIL", True), ("SUCCESS", False)]
    convert("sums.xlsx", "csv")
    assert (home / "sums.csv").read_text() == "55,2\n"


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")
def test_a_killed_run_leaves_no_lock_but_that_of_another_user(home):
    (home / "sums.txt").write_text("1\n")
    (other := home / ".~lock.other.odt#").write_text(",someone,elsewhere")
    steps = 'open "libreoffice --writer sums.txt"; wait for "never" up to 200 s'
    with subprocess.Popen([*COMMAND, "run", "--desktop", "virtual", steps], stderr=subprocess.PIPE, text=True) as agent:
        try:
            assert any("launch" in line for line in agent.stderr)
            assert eventually((home / ".~lock.sums.txt#").exists, 60)
        finally:
            agent.kill()
    assert eventually(lambda: list(home.glob(".~lock*")) == [other], 30)
