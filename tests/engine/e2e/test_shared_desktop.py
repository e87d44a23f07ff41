"""Several runs on one desktop at once, judged by the files that their editors saved."""

import contextlib
import os
import subprocess
import sys
import threading

import pytest
from support.process import COMMAND, ROOT, cli, eventually
from support.rig import Typist

from mio_cua import Call, Session
from mio_cua.desktop.common import claims
from mio_cua.desktop.common.launching import Launch


@pytest.fixture(autouse=True)
def _shared(rig, monkeypatch):
    rig.as_users_desktop(monkeypatch)


@contextlib.contextmanager
def running(steps, *flags):
    command = [*COMMAND, "run", steps, *flags]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        try:
            yield run
        finally:
            run.kill()


def all_succeed(tasks, *flags):
    with contextlib.ExitStack() as exits:
        runs = [exits.enter_context(running(steps, *flags)) for steps in tasks]
        outputs = [run.communicate(timeout=240)[0].decode() for run in runs]
        assert [run.returncode for run in runs] == [0] * len(runs), "\n".join(outputs)


@pytest.mark.parametrize(
    ("editor", "flags"),
    [
        ("featherpad --standalone", ()),
        ("mousepad", ("--input", "background")),
        pytest.param("featherpad", ("--no-tree",), marks=pytest.mark.full),
        pytest.param("mousepad", (), marks=pytest.mark.full),
    ],
)
def test_runs_that_open_one_editor_at_once_each_write_their_own_file(home, editor, flags):
    texts = {home / "a.txt": "alpha 甲乙丙丁 " * 12 + "a", home / "b.txt": "bravo 子丑寅卯 " * 12 + "b"}
    for file in texts:
        file.touch()
    all_succeed([f'open "{editor} {file.name}"; type "{text}"; press ctrl+s' for file, text in texts.items()], *flags)
    assert {file: eventually(file.read_text).rstrip("\n") for file in texts} == texts


def test_runs_in_one_window_take_turns(rig, home):
    (file := home / "a.txt").touch()
    rig.start("mousepad", "a.txt")
    steps = ["; ".join([f'type "{letter * 20}"'] * 4) + "; press ctrl+s" for letter in "xy"]
    all_succeed(steps, "--window", "a.txt")
    assert eventually(lambda: file.read_text().strip() in ("x" * 80 + "y" * 80, "y" * 80 + "x" * 80)), file.read_text()


def test_a_window_is_refused_while_another_run_lasts_and_free_once_that_is_killed(rig, monkeypatch):
    probe = rig.probe()
    monkeypatch.setattr(claims, "LONGEST_WAIT_S", 0.2)
    with (
        running('click "Alpha"; wait for "never" up to 200 s', "--window", "Probe") as run,
        Session(confirm=bool) as session,
    ):
        assert eventually(lambda: probe.state()["events"], 60)
        session.call("use_window", title="Probe")
        for tool, args in (("click", {"target": "Bravo"}), ("focus_window", {"title": "Probe"}), ("close_window", {})):
            receipt = session.call(tool, **args)
            assert (receipt.effect, f"process {run.pid}" in receipt.detail) == ("refused", True), receipt
        assert session.expect("Bravo").delivered
        run.kill()
        monkeypatch.setattr(claims, "LONGEST_WAIT_S", 30)
        session.click("Bravo")
    probe.shows(events=["Alpha", "Bravo"])


def test_an_idle_session_does_not_keep_its_window(rig):
    probe = rig.probe()
    with Session(window="Probe") as session:
        session.click("Alpha")
        assert cli("run", 'click "Bravo"', "--window", "Probe").returncode == 0
        session.click("Alpha")
    probe.shows(events=["Alpha", "Bravo", "Alpha"])


def test_a_launch_leaves_the_window_that_the_person_opens_meanwhile(rig, home):
    """The launch shows its own window only once the person's, of the same application, has been there for a while."""
    script = "while [ ! -e go ]; do sleep 0.05; done; exec featherpad --standalone ours.txt"
    launch = Launch("FeatherPad", ("timeout", "120", "sh", "-c", script), window_names=frozenset({"featherpad"}))
    (home / "ours.txt").touch()
    listing, looks = rig.desktop.launcher._windows, []

    def watched():
        if windows := listing():
            looks.append(windows)
        if len(looks) == 3:
            (home / "go").touch()
        return windows

    rig.desktop.launcher._windows = watched
    theirs = threading.Timer(0.3, rig.desktop._virtual.start, (["featherpad", "--standalone"], rig.desktop.env, home))
    theirs.start()
    assert rig.desktop.launcher.launch(launch).id != looks[0][0].id


def test_an_application_that_may_open_a_tab_waits_for_the_run_that_works_its_window(rig, home, monkeypatch):
    folder = home / ".local/share/applications"
    folder.mkdir(parents=True)
    command = f"{sys.executable} {ROOT / 'tests/support/probe.py'} Second"
    (folder / "p.desktop").write_text(f"[Desktop Entry]\nName=Pad\nExec={command}\nStartupWMClass=Tk")
    probe = rig.probe()
    monkeypatch.setattr(claims, "LONGEST_WAIT_S", 0.2)
    with Session(window="Probe") as first, Session() as second:
        assert first.perform(Call(tool="click", args={"target": "Alpha"})).receipt.delivered  # a run never idles
        receipt = second.call("launch", command="Pad notes.txt")
    assert (receipt.effect, f"process {os.getpid()}" in receipt.detail) == ("refused", True)
    assert [window.id for window in rig.desktop.windows()] == [probe.window.id]


@pytest.mark.full
def test_two_background_runs_take_none_of_a_typists_keys(rig, home):
    theirs, log = rig.key_logger("theirs")
    rig.person_focuses(theirs)
    for name in "ab":
        (home / f"{name}.txt").touch()
    with contextlib.closing(Typist(rig, 0.05)) as typist:
        all_succeed(
            [f'open "featherpad {n}.txt"; type "{n * 50}"; press ctrl+s' for n in "ab"], "--input", "background"
        )
    assert eventually(lambda: log.read_text() == typist.typed, 3)
    assert [(home / f"{name}.txt").read_text().strip() for name in "ab"] == ["a" * 50, "b" * 50]


def test_no_tab_opens_in_the_window_that_an_idle_session_comes_back_to(home):
    for name in "ab":
        (home / f"{name}.txt").touch()
    with Session() as session:
        session.open("mousepad a.txt")
        session.runtime.guard.lease.give_up()  # as a server does when it is idle
        assert cli("run", 'open "mousepad b.txt"; type "b"; press ctrl+s').returncode == 0
        session.type("a")
        session.press("ctrl+s")
    assert [eventually((home / f"{name}.txt").read_text).strip() for name in "ab"] == ["a", "b"]


@pytest.mark.full
def test_two_runs_each_get_a_calculator():
    all_succeed([f'open calculator; type "{n}*111"; press enter; expect "{n * 111}"' for n in (7, 8)])
