"""Real runs on Windows Python."""

import ctypes
import json
import os
import subprocess
import threading
import winreg
from pathlib import Path

import pytest
from support.process import COMMAND, cli, eventually
from support.specimens import Specimen

from mio_cua import Agent, AgentConfig, Task
from mio_cua.config.settings import Settings
from mio_cua.desktop.options import DesktopOptions, known_folders
from mio_cua.desktop.windows import dialogs, folders, handles, integrity, listing
from mio_cua.desktop.windows.api import user32
from mio_cua.desktop.windows.send_input import normalized
from mio_cua.guard.paths import Paths
from mio_cua.records.reader import Run
from mio_cua.routines.generate.routine import routine_of, save_routine
from mio_cua.scene.geometry import Box

TEXT = "你好，世界 a<b> É 😀"


def saved(path):
    return path.read_bytes().decode("utf-16" if path.read_bytes().startswith(b"\xff") else "utf-8-sig")


def close_all(stage, part):
    for window in stage.desktop.windows():
        if part in window.title:
            stage.desktop.close_window(window)


def test_run_types_chinese_in_notepad_and_saves_it_through_the_dialog(stage, home, under_wine):
    file = home / "备忘.txt"
    steps = f"打开记事本；输入“{TEXT}”；按 ctrl+s；在“File name”中输入“{file}”；"
    steps += f"在“Encoding”中选择“*(UTF-8)”；点击按钮“Save”；确认文件“{file}”"
    done = cli("run", steps, "--json")
    close_all(stage, "Notepad")
    assert json.loads(done.stdout)["status"] == "SUCCESS", done.stderr
    assert saved(file) == TEXT


@pytest.mark.scaled
def test_the_scale_is_the_one_that_was_set(stage, under_wine):
    assert [(m.scale * 96, m.box, m.primary) for m in stage.desktop.monitors()] == [
        (int(os.environ["EXPECTED_DPI"]), (0, 0, 1280, 800), True)
    ]


def test_a_covered_classic_window_takes_background_input(stage, notepad, home):
    stage.do('press ctrl+f; wait for "Match Case"')
    cover = stage.probe("Cover", "1270x770+0+0")
    before = stage.desktop.pointer.position(), [window.id for window in stage.desktop.windows()]
    stage.configure(input="background")
    stage.do('focus "Notepad"')
    assert "classic tree" in stage.look().notes[0]
    assert stage.do('check "Match Case"').effect == stage.do('check "Up"').effect == "confirmed"
    assert "checked" not in stage.node("Down").states
    stage.do('click button "Cancel"; wait for "First"')
    assert stage.call("type", text=f" {TEXT}!").effect == "confirmed"
    assert stage.do("press backspace").route == "background"
    assert [stage.call("key", keys="alt+f").effect, stage.call("click", target="textarea").effect] == ["refused"] * 2
    stage.do("press ctrl+s")
    assert (stage.desktop.pointer.position(), stage.active()) == (before[0], cover.window.id)
    assert [window.id for window in stage.desktop.windows()] == [
        id_ for id_ in before[1] if user32.IsWindow(int(id_, 16))
    ]
    cover.shows(events=[], text="")
    assert eventually(lambda: saved(home / "note.txt") == f"First {TEXT}")


def test_a_run_is_resumed_and_then_repeated_as_a_routine(stage, notepad, home):
    stage.runtime.guard.lease.give_up()
    stopped = Agent(AgentConfig(max_steps=2)).run(
        Task(instruction='press ctrl+end; type "好"; press ctrl+s', window="note")
    )
    resumed = Agent().resume()
    assert (stopped.status, resumed.status, saved(home / "note.txt")) == ("ABORTED", "SUCCESS", "First好")
    save_routine(routine_of(Run(Path(resumed.artifacts)), {"word": "好"}), home / "add.yaml")
    assert Agent().run(Task(routine="add.yaml", variables={"word": "吗"})).status == "SUCCESS"
    assert eventually(lambda: saved(home / "note.txt") == "First好吗")


def test_the_marker_takes_no_clicks_where_it_is_shown(stage, monkeypatch):
    monkeypatch.setattr("mio_cua.desktop.windows.marker._keep_from_captures", lambda hwnd: True)
    probe = stage.probe()
    (x, y), before = stage.node("Alpha").box.center, set(listing.drawn())
    with stage.desktop.marker((x - 15, y)):
        assert (len(set(listing.drawn()) - before), stage.desktop.pointer.reaches((x, y), probe.window)) == (1, True)


def test_a_menu_that_opens_in_the_background_is_closed_again(stage):
    app = Specimen(stage, "win32")
    stage.configure(input="background")
    assert "that was closed" in stage.call("click", target="More").detail
    stage.desktop.close_window(app.window)


def test_a_menu_and_a_modal_dialog_belong_to_the_scene(stage, notepad):
    assert "popup opened" in stage.do('click "Edit"').diff
    stage.do('press esc; press esc; type "x"; close; wait for "modified"')
    assert [(surface.kind, surface.modal) for surface in stage.look().surfaces] == [("window", False), ("dialog", True)]
    assert stage.call("click", target="No", role="button").effect == "refused"
    stage.answer = True
    stage.do('click button "No"')
    assert eventually(lambda: notepad.id not in [window.id for window in stage.desktop.windows()], 5)


def test_a_persons_f9_aborts(home, under_wine):
    with subprocess.Popen(
        [*COMMAND, "run", 'wait for "never" up to 120 s', "--json"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as run:
        assert eventually(
            lambda: any('"started"' in path.read_text() for path in home.glob(".mio_cua/artifacts/*/steps.jsonl")), 60
        )
        # From outside Wine, so that it arrives as the keyboard's own.
        for _ in range(5):
            subprocess.run(
                ["start.exe", "/unix", "/usr/bin/xdotool", "mousemove", "5", "5", "key", "F9"], stdin=subprocess.DEVNULL
            )
            eventually(lambda: run.poll() is not None, 5)
        assert (json.load(run.stdout)["summary"], run.returncode) == ("Stopped by F9.", 3)


def test_an_agent_killed_in_a_drag_leaves_no_button_down(stage):
    probe = stage.probe()
    stage.runtime.guard.lease.give_up()
    with subprocess.Popen(probe.endless_drag(), stdin=subprocess.DEVNULL) as run:
        assert eventually(lambda: probe.state()["events"], 60)
        run.kill()
    assert eventually(lambda: user32.GetAsyncKeyState(1) >= 0)
    assert eventually(lambda: [event[0] for event in probe.state()["events"]] == ["down", "up"])


def test_a_second_agent_is_told_who_holds_the_real_input(stage):
    probe = stage.probe()
    assert f"process {os.getpid()}" in cli("run", 'click "Alpha"', "--window", "Probe").stdout
    probe.shows(events=[])


def test_the_stop_command_is_heard(stage):
    assert cli("stop").returncode == 0
    assert eventually(lambda: stage.session.scope.stopped_by) == "mio-cua stop"


def test_an_f9_that_another_program_injects_is_a_persons_too(stage):
    stage.probe()
    for flags in (0, 2):
        ctypes.windll.user32.keybd_event(0x78, 0, flags, 0)
    assert eventually(lambda: stage.session.scope.ended)


@pytest.mark.parametrize("code_page", ["cp936", pytest.param("cp1252", marks=pytest.mark.full)])
def test_output_in_a_code_page_neither_crashes_nor_garbles(stage, code_page):
    probe = stage.probe("Probe 你好 😀")

    def output(*arguments):
        env = os.environ | {"PYTHONIOENCODING": code_page}
        done = subprocess.run(
            [*COMMAND, *arguments], stdin=subprocess.DEVNULL, capture_output=True, env=env, check=True
        )
        assert "Traceback" not in done.stderr.decode(code_page)
        return done.stdout.decode(code_page)

    chinese = "你好" if code_page == "cp936" else r"\u4f60\u597d"
    assert rf"Probe {chinese} \U0001f600" in output("observe", "--window", "Probe")
    assert json.loads(output("observe", "--window", "Probe", "--json"))["window"]["title"] == "Probe 你好 😀"
    stage.runtime.guard.lease.give_up()
    assert "SUCCESS" in output("run", 'click "Alpha"', "--window", "Probe")
    probe.shows(events=["Alpha"])


def test_points_on_a_monitor_left_of_the_first_map_back_to_their_own_pixel():
    screen = Box(-2560, -360, 2560 + 1920, 1440)  # a sharper monitor to the left, its top above the first's
    for point in [(-2560, -360), (-1, 0), (0, 0), (-1280, 700), (1919, 1079)]:
        x, y = normalized(point, screen)
        assert (screen.left + x * screen.width // 65536, screen.top + y * screen.height // 65536) == point
        assert 0 <= min(x, y) <= max(x, y) <= 65535


@pytest.mark.scaled
def test_a_window_at_negative_coordinates(stage):
    probe = stage.probe(geometry="+-100+60")
    assert stage.window(probe.window.id).box.left < 0
    stage.do('click "Bravo"')
    probe.shows(events=["Bravo"])


def test_an_elevated_window_gets_a_clear_refusal(stage, monkeypatch):
    probe = stage.probe()
    own = integrity.level_of(os.getpid())
    assert integrity.level_of(probe.window.pid) == own >= 0x2000
    monkeypatch.setattr(integrity, "level_of", lambda pid: own + 0x1000 * (pid == probe.window.pid))
    receipt = stage.call("click", target="Alpha")
    assert (receipt.effect, "runs as administrator" in receipt.detail) == ("refused", True)
    probe.shows(events=[])


@pytest.mark.parametrize(("button", "answer"), [(1, True), (2, False), (None, False)])
def test_the_confirmation_dialog(stage, button, answer):
    def person():
        box = eventually(lambda: ctypes.windll.user32.FindWindowW("#32770", dialogs.TITLE))
        assert eventually(lambda: user32.IsWindowVisible(box))
        user32.PostMessageW(box, 0x111, button, 0)

    if button:
        threading.Thread(target=person).start()
    assert stage.desktop.ask("删除 it?", stage.session.scope, 30 if button else 1) is answer
    assert dialogs.TITLE not in [
        handles.title_of(hwnd) for hwnd in handles.enumerated(user32.EnumWindows) if user32.IsWindowVisible(hwnd)
    ]


def test_a_notification(stage):
    assert stage.desktop.notify("完成", "😀" * 300)


def test_known_folders_and_hidden_ones(home, monkeypatch):
    assert known_folders()["documents"].is_dir()
    moved = home.parent / "Cloud" / "桌面"
    monkeypatch.setattr(folders, "redirected_folders", lambda: {"desktop": moved})
    options = DesktopOptions()
    assert (options.path("~/Desktop/a.txt"), options.path("~\\other")) == (moved / "a.txt", home / "other")
    (home / "AppData").mkdir()
    ctypes.windll.kernel32.SetFileAttributesW(str(home / "AppData"), 2)
    paths = Paths(options, Settings())
    assert (paths.risk("~/Desktop/a.txt"), "hidden" in paths.risk("~/AppData/key")) == (None, True)


def test_launching_by_app_paths_and_association_and_what_asks(stage, home, under_wine):
    resolve = stage.desktop.launcher.resolve
    program = r"C:\windows\notepad.exe"
    winreg.SetValue(
        winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\App Paths\jot.exe", winreg.REG_SZ, program
    )
    assert (resolve("jot").argv, resolve("jot").runs_commands) == ((program,), False)
    for name in ("run.bat", "run.vbs", "run.exe", "a & b.txt"):
        (home / name).write_text("")
    asking = ("run.bat", "run.vbs", "run.exe", "cmd /c echo", "terminal /c echo", "explorer run.bat", "search-ms://x")
    assert [command for command in asking if not resolve(command).runs_commands] == []
    stage.do('open "a & b.txt"')
    assert (stage.look().window.title, stage.questions) == ("a & b.txt - Notepad", [])


def test_launching_from_the_start_menu(stage, home, monkeypatch, under_wine):
    from comtypes.client import CreateObject
    from comtypes.persist import IPersistFile
    from comtypes.shelllink import IShellLinkW, ShellLink

    link = CreateObject(ShellLink, interface=IShellLinkW)
    link.SetPath(r"C:\windows\notepad.exe")
    file = folders.start_menus()[0] / "我的编辑器.lnk"
    link.QueryInterface(IPersistFile).Save(str(file), True)
    try:
        stage.do('open "我的编辑器"')
    finally:
        file.unlink()
    assert stage.look().window.app == "notepad"


def test_doctor(under_wine):
    done = cli("doctor", "--json")
    report = json.loads(done.stdout)
    checks = {check["name"]: check for check in report["checks"]}
    assert [checks[name]["status"] for name in ("capture", "read", "click", "type", "clipboard")] == ["ok"] * 5, (
        done.stdout
    )
    assert (checks["ocr"]["detail"], "onnxruntime-directml" in report["system"]) == ("on CPU", True)


def test_a_smoke_task_closes_the_windows_that_it_opened_and_no_other(stage, notepad, home):
    (home / "t.yaml").write_text(
        "id: t\ninstruction: x\nfiles: {a.txt: old}\n"
        """steps: ['open "a.txt"; type "new "; press cmd+s']\n"""
        "checks: [{type: file_contains, path: a.txt, contains: new old}, {type: tree_contains, contains: new old}]"
    )
    stage.runtime.guard.lease.claims.release()  # as when the run that opened it has ended
    done = cli("smoke", "t.yaml", "--desktop", "current")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [window.title for window in stage.desktop.windows()] == [notepad.title]
