"""The agent at work while a person uses the same desktop."""

import contextlib
import threading

import pytest
from support.process import ROOT, cli, eventually
from support.rig import Typist
from support.specimens import Specimen, posture
from Xlib import X

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import Stopped
from mio_cua.core.yaml_files import load_yaml
from mio_cua.desktop.common.launching import Launch
from mio_cua.desktop.common.marker import COLOUR
from mio_cua.runners.smoke import _comes_true
from mio_cua.runners.smoke_format import SmokeTask
from mio_cua.scene.geometry import Box
from mio_cua.scene.text import scene_text
from mio_cua.steps.parser import parse_steps


def covered(rig, toolkit="gtk3"):
    app = Specimen(rig, toolkit)
    cover = rig.probe("Cover", "1276x770+0+0")
    rig.runtime.target_window.select(app.window)
    return app, cover


@pytest.mark.parametrize("name", ["editor", "calculator", "files", "across", "web"])
@pytest.mark.full
def test_a_smoke_task_in_the_background_takes_none_of_a_typists_keys(rig, home, name):
    task = load_yaml(ROOT / f"smoke/{name}.yaml", SmokeTask)
    for relative, content in task.files.items():
        (home / relative).parent.mkdir(exist_ok=True)
        (home / relative).write_text(content)
    theirs, log = rig.key_logger("theirs")
    rig.person_focuses(theirs)
    rig.runtime.start_in(None)  # as a run does
    rig.configure(input="background")
    rig.configure(tree=task.tree is not False)
    rig.runtime.variables["here"], pointer = f"{home}/", rig.desktop.pointer.position()
    with contextlib.closing(Typist(rig)) as typist:
        for step in parse_steps(task.script, ["here"]):
            receipt = rig.session.executor.execute(step).receipt
            assert receipt.delivered, (receipt.action, receipt.outcome)
    assert eventually(lambda: len(log.read_text()) >= len(typist.typed), 3)
    assert log.read_text() == typist.typed
    assert [str(check) for check in task.checks if not _comes_true(check, rig.runtime)] == []
    assert (rig.questions, rig.active(), rig.desktop.pointer.position()) == ([], theirs.id, pointer)
    assert rig.desktop.windows()[-1].id == theirs.id


def test_the_command_in_the_background_or_beside_a_busy_person_takes_none_of_their_keys(rig):
    theirs, log = rig.key_logger("theirs")
    with contextlib.closing(Typist(rig)) as typist:
        for mode in ("background", "auto"):
            done = cli(
                "run", 'open calculator; focus "galc"; type "6*7"; press enter; expect "42"', "--input", mode, **rig.env
            )
            assert done.returncode == 0, done.stderr
    assert eventually(lambda: len(log.read_text()) >= len(typist.typed), 3)
    assert (log.read_text(), rig.active()) == (typist.typed, theirs.id)


def test_an_application_that_raises_itself_is_put_back_and_gets_another_route(rig):
    app, _ = covered(rig)
    rig.configure(input="background")
    before = posture(rig)
    assert "raised itself" in rig.do('click "Jump"').detail
    assert eventually(lambda: posture(rig) == before, 3)
    assert (rig.do('click "Press"').route, app.got("click")) == ("accessibility", True)
    assert "raised itself" in rig.call("key", keys="enter").detail


def test_a_menu_that_opens_unforeseen_is_closed_again(rig):
    _, cover = covered(rig)
    rig.configure(input="background")
    assert "a menu would take" in rig.call("click", target="Tools").detail
    receipt = rig.call("click", target="More")
    assert (receipt.effect, "that was closed" in receipt.detail) == ("failed", True)
    rig.person_presses("x")
    cover.shows(text="x")


@pytest.mark.parametrize("application", ["thunar", "featherpad"])
def test_drag_and_drop_in_the_background_drops_nothing_on_the_persons_window(rig, home, application):
    (home / "w/Folder").mkdir(parents=True)
    (home / "w/note.txt").write_text("Some words to drag")
    rig.do('open "thunar w"' if application == "thunar" else 'open "featherpad w/note.txt"; press ctrl+a')
    x, y = rig.node("note.txt").box.center
    if area := next((node.box for node in rig.look().nodes if node.role == "textarea"), None):
        x, y = area.left + 40, area.top + 12
    target, theirs = rig.look().window, rig.start("mousepad")
    rig.person_moves(theirs, Box(0, 0, 1270, 770))
    rig.configure(input="background")
    receipt = rig.call("drag", x1=x, y1=y, x2=x - 30, y2=y + 150)
    assert (receipt.effect, "drag-and-drop" in receipt.detail) == ("failed", True)
    assert eventually(lambda: not rig.x.pointer_is_grabbed(), 3)
    assert [rig.window(window.id).title for window in (target, theirs)] == [target.title, theirs.title]


def test_background_typing_that_is_taken_in_part_or_dropped_says_what_arrived(rig, monkeypatch):
    app, _ = covered(rig)
    rig.configure(input="background")
    receipt = rig.call("type", target="Code", text="abcdef")
    assert (receipt.effect, receipt.route, 'holds "abc"' in receipt.detail) == ("failed", "background", True)
    monkeypatch.setattr(rig.desktop.background.keyboard, "_tap", lambda *_: None)
    receipt = rig.call("type", target="Name", text="lost")
    assert (receipt.effect, 'holds ""' in receipt.detail) == ("failed", True)
    rig.configure(input="auto")
    receipt = rig.call("type", target="Name", text="found")
    assert (receipt.effect, receipt.route, "dropped keys" in receipt.detail) == ("confirmed", "real", True)
    assert app.got("found")


def test_a_planner_that_repeats_a_click_with_no_effect_gets_real_input(rig):
    x, y = (edge + 20 for edge in rig.probe().state()["canvas"])
    assert [rig.call("click", rig.look(), x=x, y=y).route for _ in range(2)] == ["background", "real"]


def test_an_application_in_real_input_apps_gets_no_background_input(rig):
    rig.do('open "galculator"')
    rig.configure(input="background", real_input_apps=["Galc*"])
    assert "real_input_apps" in rig.call("click", target="7").detail
    rig.configure(input="auto")
    assert rig.do('click "7"').route == "real"


def test_no_focus_is_lent_within_the_application_that_the_person_is_in(rig):
    theirs = rig.start("mousepad")
    rig.do('focus "Mousepad"; press ctrl+shift+n')
    rig.person_focuses(theirs)
    rig.configure(input="background")
    assert "same application" in rig.call("key", keys="ctrl+n").detail


def test_auto_waits_for_a_pause_and_puts_the_pointer_back(rig, monkeypatch):
    app, cover = covered(rig, "gtk4")
    rig.person_points((900, 700))
    with contextlib.closing(Typist(rig)) as typist:
        monkeypatch.setattr(TIMEOUTS, "person_pause", 0.3)
        assert "on end" in rig.call("type", target="Name", text="early").detail
        monkeypatch.setattr(TIMEOUTS, "person_pause", 30)
        threading.Timer(1.5, typist.close).start()
        receipt = rig.call("type", target="Name", text="later")
    assert (receipt.effect, receipt.route, "waited for the person" in receipt.detail) == ("confirmed", "real", True)
    cover.shows(text=typist.typed)
    assert (app.state()["text"], rig.desktop.pointer.position()) == ("later", (900, 700))


def test_a_control_that_shows_only_under_the_pointer_survives_its_being_put_back(rig):
    rig.open_page(
        "<style>p:not(:hover) button { display: none }</style><p><span>Row one</span> <button onclick=log(1)>Edit"
    )
    rig.configure(real_input_apps=["chromium"])
    rig.do('click "Row one"; click "Edit"')
    rig.page_shows(events=[1])


@pytest.mark.parametrize("response", ["wait", "stop"])
def test_moving_the_mouse_cancels_real_typing(rig, response):
    window, log = rig.key_logger("log")
    rig.runtime.target_window.select(window)
    rig.configure(on_mouse_move=response)
    rig.person_points((500, 500))

    def person():
        for sent, point in ((20, (520, 510)), (120, (560, 520))):  # a nudge first
            eventually(lambda sent=sent: len(log.read_text()) > sent)
            rig.person_points(point)

    threading.Thread(target=person).start()
    with pytest.raises(Stopped, match="the mouse") if response == "stop" else contextlib.nullcontext():
        receipt = rig.call("type", text="x" * 5000)
        assert (receipt.effect, "moved the mouse" in receipt.detail) == ("failed", True)
        assert f"Only {len(log.read_text())} of 5000" in receipt.detail
    assert (120 < len(log.read_text()) < 5000, rig.desktop.pointer.position()) == (True, (560, 520))


def test_a_written_click_that_the_mouse_cancelled_is_made_after_the_pause(rig):
    probe = rig.probe()
    rig.configure(input="real", pointer_glide_s=1)
    start = rig.desktop.pointer.position()
    watcher = rig.x.root.query_pointer
    threading.Thread(
        target=lambda: eventually(lambda: watcher().root_x < start[0] - 50) and rig.person_points((9, 700))
    ).start()
    assert rig.do('click "Alpha"').route == "real"
    probe.shows(events=["Alpha"])


def test_eased_motion_and_typing_pace(rig):
    rig.open_page(
        "<div style='height: 500px'></div><input id=word aria-label=Word><script>const moves = [], keys = [];"
        "onmousemove = e => moves.push(e.x);"
        "onkeydown = e => e.key.length == 1 && !e.ctrlKey && keys.push(e.timeStamp);"
        "oninput = () => keys.length == 3 && log([moves.length > 5, keys[2] - keys[0] >= 380])</script>"
    )
    rig.configure(input="real", pointer_glide_s=0.6, key_gap_s=0.2)
    rig.do('type "abc" into "Word"')
    rig.page_shows(word="abc", events=[[True, True]])


def test_the_marker_shows_on_screen_while_an_action_lasts(rig):
    rig.probe()
    x, y = rig.node("Alpha").box.center

    def on_screen():
        return int.from_bytes(rig.x.root.get_image(x, y - 16, 1, 1, X.ZPixmap, 0xFFFFFF).data[:3], "little") == COLOUR

    seen = []
    threading.Thread(target=lambda: seen.append(eventually(on_screen, 5))).start()
    rig.call("click", target="Alpha", hold_s=0.5)
    assert (seen, on_screen()) == ([True], False)


def test_a_minimized_or_hidden_application_is_listed_and_not_started_twice(rig, home):
    (home / "a.txt").write_text("theirs")
    calculator, editor, tray = rig.start("galculator"), rig.start("mousepad", "a.txt"), rig.start("featherpad")
    rig.person_minimizes(calculator), rig.person_minimizes(editor)
    assert eventually(lambda: rig.window(tray.id).title == "Untitled")  # at first it has the program's name
    rig.person_hides(tray)
    assert eventually(lambda: '"Untitled" hidden or in the tray' in scene_text(rig.look()))
    assert '"galculator" minimized' in scene_text(rig.look())
    for name, window in (("calculator", calculator), ("featherpad", tray)):
        assert "running already" in rig.do(f'open "{name}"').detail
        assert rig.active() == window.id
    rig.do('type "mine"; open "mousepad"; type "new"')
    assert not [node for node in rig.look().nodes if "theirs" in (node.value or "")]


def test_a_window_that_its_toolkit_keeps_hidden_is_not_left_blank_on_screen(rig, monkeypatch):
    app = Specimen(rig, "qt")
    rig.do("press f7")
    assert eventually(
        lambda: [window.id for window in rig.runtime.windows.allowed() if window.hidden] == [app.window.id]
    )
    assert "stays hidden" in rig.call("focus_window", title=app.window.id).detail
    assert eventually(lambda: not rig.desktop.windows())
    monkeypatch.setattr(rig.desktop.launcher, "resolve", lambda name: Launch(name, ("false",)))
    assert eventually(lambda: any(window.hidden for window in rig.runtime.windows.allowed()))
    assert "didn't allow this (it is running hidden" in rig.call("launch", command="python3").detail


def test_a_picture_on_the_clipboard_outlasts_typing(rig, home):
    picture = ROOT / "tests/vision/one_box.onnx"
    rig.desktop._virtual.start(
        ["xclip", "-selection", "clipboard", "-t", "image/png", str(picture)], rig.desktop.env, home
    )
    rig.do('open "mousepad"')
    for mode in ("real", "background"):
        rig.configure(input=mode)
        rig.do('type "你好 😀"')
    rig.run_tool("sh", "-c", f"xclip -selection clipboard -o -t image/png | cmp - {picture}")
    assert any(n.value == "你好 😀" * 2 for n in rig.look().nodes)
