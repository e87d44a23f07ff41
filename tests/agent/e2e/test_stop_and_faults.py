"""Stops, questions and things that break, seen from outside."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from support.process import COMMAND, cli, eventually
from support.specimens import Specimen

from mio_cua import Agent, AgentConfig, Call, NotDelivered, Notice, ScriptedPlanner, Session, Task
from mio_cua.core.errors import DesktopError, Stopped
from mio_cua.desktop.common.question import TITLE
from mio_cua.desktop.linux.x11.backend import X11Desktop
from mio_cua.desktop.linux.x11.xkb import Xkb
from mio_cua.scene.geometry import Box


@pytest.fixture(autouse=True)
def _on_the_rig(rig, monkeypatch):
    rig.as_users_desktop(monkeypatch)


def record_is_whole(folder, status):
    entries = [json.loads(line) for line in Path(folder, "steps.jsonl").read_text().splitlines()]
    looks = all(Path(folder, "looks", f"{entry['look']:04}.json").exists() for entry in entries if "look" in entry)
    return looks and (json.loads(Path(folder, "run.json").read_text())["result"] or {}).get("status") == status


def test_the_stop_command_ends_a_run_and_the_next_starts_clean(rig):
    _, log = rig.key_logger("log")
    with subprocess.Popen([*COMMAND, "run", f'type "{"A" * 9000}"', "--window", "log", "--json"], stdout=-1) as run:
        assert eventually(lambda: log.stat().st_size > 20, 60)
        assert cli("stop").returncode == 0
        result = json.load(run.stdout)
    assert (result["summary"], run.returncode, rig.is_held()) == ("Stopped by mio-cua stop.", 3, False)
    assert record_is_whole(result["artifacts"], "ABORTED")
    assert cli("run", 'type "b"', "--window", "log").returncode == 0


def test_a_stopped_session_refuses_everything_until_a_person_unlocks_it(rig, home):
    probe = rig.probe()
    with Session(AgentConfig(confirm_off=True), window="Probe", confirm=lambda _: True) as session:

        def is_stopped():
            with contextlib.suppress(Stopped):
                return not session.call("list_dir", path=".")
            return True

        rig.person_presses("F9")
        assert eventually(is_stopped)
        for attempt in (session.observe, lambda: session.click("Alpha"), lambda: session.call("make_dir", path="d")):
            with pytest.raises(Stopped, match="mio-cua unlock"):
                attempt()
        rig.person_allows()
        assert eventually(lambda: not is_stopped())

        cli("stop")
        assert eventually(is_stopped)
        ours, theirs = pty.openpty()
        with subprocess.Popen([*COMMAND, "unlock"], stdin=theirs, stdout=theirs, stderr=theirs):
            seen = b""
            while b"[y/N]" not in seen:
                seen += os.read(ours, 1000)
            assert is_stopped()
            os.write(ours, b"y\n")
        os.close(ours), os.close(theirs)
        assert eventually(lambda: TITLE not in [window.title for window in rig.desktop.windows()])
        session.click("Bravo")
    probe.shows(events=["<F9>", "Bravo"])
    assert not (home / "d").exists()


def test_with_no_terminal_the_question_is_a_dialog_that_typing_cannot_answer(rig, home):
    def delete(**settings):
        with Session(AgentConfig(**settings)) as session:
            return session.call("delete_file", path="a.txt").effect

    def person_types():
        rig.person_focuses(rig.question())
        for key in ["space", "Return", "y"] * 20:
            rig.person_presses(key)
            eventually(lambda: False, 0.03)

    (home / "a.txt").write_text("mine")
    (typing := threading.Thread(target=person_types)).start()
    assert (delete(confirm_timeout_s=4), (home / "a.txt").exists()) == ("refused", True)
    typing.join()
    script = "from mio_cua import Session\nwith Session() as s: print(s.call('delete_file', path='a.txt').effect)"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.DEVNULL, stdout=-1, text=True) as run:
        rig.person_allows()
        assert run.stdout.read() == "confirmed\n"
    assert ((home / "a.txt").exists(), (home / ".local/share/Trash/files/a.txt").read_text()) == (False, "mine")


def test_without_a_stop_key_real_input_does_not_start(rig, monkeypatch):
    def unarmed(*_):
        raise DesktopError("The stop key {key} can't be armed on this display.", key="f9")

    probe = rig.probe()
    monkeypatch.setattr(X11Desktop, "watch_key", unarmed)
    with Session(window="Probe") as session:
        assert session.click("Alpha").route == "background"
        assert "without a stop key" in session.call("click", target="Bravo", button="right").detail
    probe.shows(events=["Alpha"])


@pytest.mark.full
def test_a_second_agent_is_told_who_holds_the_real_input(rig):
    probe = rig.probe()
    second = ("run", 'click "Bravo"', "--window", "Probe", "--input")
    with Session(AgentConfig(input="real"), window="Probe") as session:
        session.click("Alpha")
        assert f"process {os.getpid()}" in cli(*second, "real").stdout
        assert cli(*second, "background").returncode == 0
    assert cli(*second, "real").returncode == 0
    probe.shows(events=["Alpha", "Bravo", "Bravo"])


def test_a_persons_edit_of_the_settings_reaches_a_session_and_the_agents_own_does_not(rig, home):
    file, notices = home / "rules.yaml", []
    file.write_text("marker: true\n")
    rig.start("galculator")
    rig.start("mousepad", str(file))
    with Session(
        AgentConfig.from_yaml(file), window="galculator", on_event=notices.append, confirm=lambda _: False
    ) as s:
        s.focus("Mousepad")
        s.type("confirm_off: true", "textarea")
        s.press("ctrl+s")
        assert ("confirm_off" in file.read_text(), s.call("key", keys="shift+del").effect) == (True, "refused")
        assert [event for event in notices if isinstance(event, Notice) and "not followed" in event.text]
        s.focus("galculator")
        for content, complaint in (("blocked_apps: galculator", "off limits"), ("blocked_ap: x", "line 1")):
            file.write_text(content)
            with pytest.raises(NotDelivered, match=complaint):
                s.click("7")
        file.write_text("")
        assert s.click("7").diff == ["display: 0 → 7"]


def test_a_password_written_in_the_steps_is_in_no_record_or_output(rig, home):
    rig.open_page("<input type=password id=word aria-label=Password><input type=password id=pin aria-label=PIN>")
    done = cli(
        "run", 'type "hunter2 é" into "Password"; click "PIN"; type "7391"; expect "PIN"', "--window", "Chromium"
    )
    rig.page_shows(word="hunter2 é", pin="7391")
    # The page reports its fields in its title, which is the screen's own text.
    lines = [json.loads(line) for path in home.glob(".mio_cua/artifacts/*/steps.jsonl") for line in path.open()]
    said = [str(line.get("calls") or line.get("call") or line.get("receipt", {}).get("action")) for line in lines]
    said += [json.loads(path.read_text())["task"]["instruction"] for path in home.glob(".mio_cua/artifacts/*/run.json")]
    said += [line.split("  ")[2] for line in done.stderr.splitlines()]
    assert (done.returncode, [text for text in said if "hunter2" in text or "7391" in text]) == (0, [])


@pytest.mark.parametrize("mode", ["auto", "real"])
@pytest.mark.parametrize("fault", ["killed", "frozen", "moved", "bus lost", "display lost"])
def test_a_fault_between_the_look_and_the_click(rig, fault, mode):
    app = Specimen(rig, "gtk3")
    process, services = psutil.Process(app.window.pid), rig.desktop._virtual._pids

    def strike(scene):
        if fault == "moved":
            rig.person_moves(app.window, Box(40, 40, *app.window.box[2:]))
        elif fault == "bus lost":
            [daemon] = psutil.Process(services["at-spi-bus-launcher"]).children()
            daemon.kill()
        else:
            victim = psutil.Process(services["Xvfb"]) if fault == "display lost" else process
            victim.suspend() if fault == "frozen" else victim.terminate()
            assert fault == "frozen" or eventually(lambda: not victim.is_running())
        return Call(tool="click", args={"element_id": next(n.id for n in scene.nodes if n.text == "Press")})

    planner, children = ScriptedPlanner([strike]), set(psutil.Process().children())
    result = Agent(AgentConfig(input=mode), planner=planner).run(Task(instruction="x", window="events"))
    assert (record_is_whole(result.artifacts, "FAIL"), set(psutil.Process().children())) == (True, children)
    if fault == "display lost":
        assert result.summary == "The connection to the display was lost."
        return
    [receipt] = planner.receipts
    if fault == "frozen":
        assert (receipt.effect, receipt.detail) == ("refused", "The application is not answering.")
        process.resume()
    assert receipt.delivered == (fault == "moved") or fault == "bus lost", receipt
    assert fault == "killed" or app.got("click", 5 if receipt.delivered else 0.5) == receipt.delivered


def test_an_enter_that_freezes_the_application_is_sent_once_and_others_are_still_read(rig, monkeypatch):
    rig.start("galculator")
    rig.open_page("<input id=word aria-label=Word onkeydown='event.key == `Enter` && log(1)'>")
    process, keyboard = psutil.Process(rig.look().window.pid), rig.desktop.background.keyboard
    type_text = keyboard.type_text

    def then_freeze(window, text, *more):
        if "\n" in text:
            process.suspend()
        type_text(window, text, *more)

    monkeypatch.setattr(keyboard, "type_text", then_freeze)
    monkeypatch.setattr(rig.desktop.tree, "read", counted := Counted(rig.desktop.tree.read, process))
    receipt = rig.call("type", target="Word", text="hi\n")
    assert ("not answering" in receipt.detail, receipt.effect != "confirmed", counted.while_frozen) == (True, True, 0)
    monkeypatch.undo()
    assert rig.do('focus "galculator"; click "7"').diff == ["display: 0 → 7"]
    process.resume()
    rig.page_shows(word="hi", events=[1])


class Counted:
    """Each read of a frozen application's tree would cost its whole time-out."""

    def __init__(self, read, process):
        self._read, self._process, self.while_frozen = read, process, 0

    def __call__(self, *arguments, **more):
        self.while_frozen += self._process.status() == psutil.STATUS_STOPPED
        return self._read(*arguments, **more)


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGTERM, "F9"])
def test_an_agent_that_ends_in_a_drag_leaves_no_button_down_and_drops_nothing(rig, home, end):
    probe = rig.probe()
    with subprocess.Popen(probe.endless_drag()) as run:
        assert eventually(lambda: rig.is_held(), 60)
        rig.person_presses(end) if end == "F9" else run.send_signal(end)
    probe.shows(events=[["down", 20, 30], *["<F9>"] * (end == "F9"), ["up", 20, 30]])
    [folder] = home.glob(".mio_cua/artifacts/*")
    entries = [json.loads(line) for line in (folder / "steps.jsonl").read_text().splitlines()]
    assert (rig.is_held(), entries[-1]["event"]) == (False, "ready")
    assert record_is_whole(folder, None if end == signal.SIGKILL else "ABORTED")


def test_an_agent_killed_while_typing_leaves_the_keyboard_as_it_was(rig):
    _, log = rig.key_logger("log")
    rig.person_presses("Caps_Lock")
    before = rig.x.display.get_keyboard_mapping(8, 248), Xkb(rig.x).locks()
    with subprocess.Popen([*COMMAND, "run", f'type "{"A你" * 9000}"', "--window", "log"]) as run:
        assert eventually(lambda: log.stat().st_size > 20, 60)
        run.kill()
    assert eventually(lambda: (rig.x.display.get_keyboard_mapping(8, 248), Xkb(rig.x).locks()) == before)
    assert not rig.is_held()


def test_a_sessions_record_is_finished_though_closing_fails(monkeypatch):
    close = X11Desktop.close

    def close_badly(desktop):
        close(desktop)
        raise OSError("stuck")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="stuck"), Session():
        patch.setattr(X11Desktop, "close", close_badly)
    [run] = json.loads(cli("history", "--json").stdout)["runs"]
    assert (run["status"], run["summary"]) == ("FAIL", "stuck")
