"""The tools as an assistant uses them, judged by the applications."""

import json
import subprocess
import sys

import PIL.Image
import pytest
from support.process import cli, eventually

from mio_cua.server.render import tokens_in


def test_ids_diffs_and_windows(users_desktop, stdio):
    first, second = users_desktop.probe("First", "+40+40"), users_desktop.probe("Second", "+600+300")
    assistant = stdio()
    assert assistant.do("get_active_window").json["title"] == "Second"
    assert [window["title"] for window in assistant.do("list_windows").json] == ["Second", "First"]
    assert "only 1 of 2" in assistant.do("list_windows", max_windows=1).text
    scene = assistant.do("observe_scene", window="First")
    assert 'window "Second"' in assistant.do("observe_scene", window=second.window.id).text
    clicked = assistant.do("click", element_id=scene.id_of("Bravo"))
    assert "Alpha" not in clicked.text
    assistant.do("click", target="Alpha")
    assert "Dismiss" in assistant.do("click", target="Question").text
    assistant.do("click", target="Dismiss")
    first.shows(events=["Bravo", "Alpha"])
    assistant.do("focus_window", title="Second")
    [word] = [item for item in assistant.do("ocr_text").json if item["text"] == "Alpha"]
    assistant.do("click", x=word["bbox"][0] + 5, y=word["bbox"][1] + 5)
    assistant.do("move_mouse", x=700, y=420)
    assert assistant.do("get_cursor").json == {"x": 700, "y": 420}
    assert "Bravo" in [item["text"] for item in assistant.do("analyze_page").json]
    assert assistant.do("get_screen_info").json[0]["bbox"] == [0, 0, 1280, 800]
    assert "Question" not in assistant.do("observe_scene", max_elements=1).text
    second.shows(events=["Alpha"])


def test_keys_never_fall_to_another_window_or_an_unseen_dialog(users_desktop, stdio):
    probe, assistant = users_desktop.probe(), stdio()
    assistant.do("launch", command="text editor")
    done = assistant.call("act", steps=[{"tool": "key", "keys": "ctrl+o"}, *[{"tool": "type", "text": "blind"}] * 2])
    assert done.is_error and "2. type" in done.text and "A dialog or window has opened" in done.text
    assert "Not done: the steps after it (1)" in done.text
    assistant.do("click", target="Cancel")
    assistant.do("close_window")
    assert "No window is the target" in assistant.call("type", text="stray").text
    probe.shows(text="")


def blue_corner(image):
    """Of the probe's canvas."""
    blue = [(x, y) for y in range(image.height) for x in range(image.width) if image.getpixel((x, y)) == (32, 96, 224)]
    return min(blue)


def test_a_click_in_a_picture_lands_also_when_the_client_shrank_it(users_desktop, stdio):
    probe, assistant = users_desktop.probe(geometry="+300+200"), stdio()
    picture = assistant.do("screenshot").image
    x, y = blue_corner(picture)
    assistant.do("click", x=x + 10, y=y + 20)
    assert assistant.do("zoom", x1=x, y1=y, x2=x + 50, y2=y + 25).image.getcolors() == [(200 * 100, (32, 96, 224))]
    assistant.do("click", x=(x + 100) // 2, y=(y + 40) // 2, image_width=picture.width // 2)
    events = eventually(lambda: len(found := probe.state()["events"]) == 4 and found)
    assert events[0] == ["down", 10, 20] and events[2][1:] == pytest.approx([100, 40], abs=2)
    assert "no window at that point" in assistant.call("click", x=900, y=5).text
    users_desktop.person_moves(probe.window, probe.window.box.moved(-100, 0))
    assert "has changed" in assistant.call("click", x=x + 10, y=y + 20).text
    assert len(probe.state()["events"]) == 4


def test_a_screenshot_replaces_only_one_of_ours(users_desktop, stdio):
    probe, assistant = users_desktop.probe(), stdio(answer=False)
    PIL.Image.new("RGB", (3, 3)).save(photo := users_desktop.folder / "photo.png")
    for name in ("截图.png", "截图.png", "shot.jpg", "shot.jpg"):
        assistant.do("screenshot", path=name)
        assert PIL.Image.open(users_desktop.folder / name).size == probe.window.box[2:]
    assert assistant.call("screenshot", path="photo.png").is_error and PIL.Image.open(photo).size == (3, 3)
    assert len(assistant.questions) == 1


PAGE = """<p id=words style="margin:40px;width:300px">Pack my box with five dozen jugs</p>
<input id=name aria-label=Name value="Ada Lovelace"> <button onclick="log('gone')">Delete</button>
<div id=pad role=img aria-label=Pad style="width:400px;height:150px;background:#2060e0"></div><span>Trash</span><script>
const held = e => ["ctrl", "shift"].filter(name => e[name + "Key"]).join("+");
for (const kind of ["mousedown", "mouseup", "wheel"])
  pad.addEventListener(kind, e => { e.preventDefault(); log([kind, e.offsetX, e.detail, held(e)].join(" ").trim()) });
for (const kind of ["keydown", "keyup"]) addEventListener(kind, e => e.key == "w" && !e.repeat && log(kind))</script>"""


@pytest.mark.full
def test_holding_and_selecting(users_desktop, stdio):
    users_desktop.open_page(PAGE)
    assistant, (left, top, *_) = stdio(answer=True), users_desktop.node("Pad").box
    for target, text in (("Pack my box*", "Pack my box with five dozen jugs"), ("Name", "Ada Lovelace")):
        assistant.do("act", steps=[{"tool": "select_element", "target": target}, {"tool": "key", "keys": "ctrl+c"}])
        assert assistant.do("clipboard_get").texts[-1] == text
    assert "would press it" in assistant.call("select_element", target="Delete").text
    assistant.do("hold", keys="shift")
    assistant.do("hold", button="left", x=left + 10, y=top + 10)
    assert "Let go of" in assistant.call("type", text="x").text
    assistant.do("move_mouse", x=left + 200, y=top + 50)
    assistant.do("hold", action="up")
    assistant.do("hold", keys="w", seconds=0.2)
    users_desktop.page_shows(events=["mousedown 10 1 shift", "mouseup 200 1 shift", "keydown", "keyup"])
    assert not users_desktop.is_held()


def test_holding_is_no_way_round_the_guard(users_desktop, stdio):
    users_desktop.open_page(PAGE)
    assistant = stdio(answer=False)

    def refused(*steps):
        result = assistant.call("act", steps=list(steps))
        return result.is_error and "person" in result.text and not users_desktop.is_held()

    assert refused({"tool": "hold", "keys": "ctrl"}, {"tool": "key", "keys": "w"})
    assert refused({"tool": "hold", "keys": "alt"}, {"tool": "hold", "keys": "f4"})
    assert refused({"tool": "hold", "keys": "enter"})
    assert refused({"tool": "hold", "button": "left", "target": "Delete"})
    assert refused(
        {"tool": "hold", "button": "left", "target": "Name"}, {"tool": "hold", "action": "up", "target": "Trash"}
    )
    assistant.do("hold", keys="shift")
    users_desktop.person_points((5, 5))
    assert eventually(lambda: not users_desktop.is_held())
    assert "has been let go: The person moved" in assistant.call("click", target="Pad").text
    assistant.do("hold", keys="shift")
    users_desktop.person_presses("F9")
    assert eventually(lambda: not users_desktop.is_held())
    assert "mio-cua unlock" in assistant.call("click", target="Pad").text
    users_desktop.page_shows(events=[])


def test_the_computer_tool(users_desktop, stdio):
    probe = users_desktop.probe(geometry="+800+500")
    users_desktop.open_page(PAGE)
    assistant, (left, top, *_) = stdio("--tools", "computer"), users_desktop.node("Pad").box
    assert [tool.name for tool in assistant.tools()] == ["mio_computer"]

    def do(action, **args):
        return assistant.do("computer", action=action, **args)

    assert blue_corner(do("screenshot").image.crop((0, top - 5, 500, top + 5))) == (left, 5)
    do("triple_click", coordinate=users_desktop.node("Name").box.center)
    do("type", text="你好 x")
    do("key", text="BackSpace", repeat=2)
    do("key", text="KP_1 exclam")
    users_desktop.page_shows(name="你好1!")
    do("left_click", coordinate=[left + 5, top + 5], text="ctrl+Shift_L")
    do("mouse_move", coordinate=[left + 50, top + 50])
    assert do("cursor_position").text == f"X={left + 50},Y={top + 50}"
    do("left_mouse_down")
    do("mouse_move", coordinate=[left + 90, top + 50])
    do("left_mouse_up")
    do("left_click_drag", start_coordinate=[left + 200, top + 9], coordinate=[left + 300, top + 9])
    do("scroll", coordinate=[left + 7, top + 9], scroll_direction="down", scroll_amount=1, text="shift")
    do("hold_key", text="w", duration=0.1)
    presses = ["mousedown 5 1 ctrl+shift", "mouseup 5 1 ctrl+shift", "mousedown 50 1", "mouseup 90 1"]
    users_desktop.page_shows(
        events=[*presses, "mousedown 200 1", "mouseup 300 1", "wheel 7 0 shift", "keydown", "keyup"]
    )
    assert do("zoom", region=[left, top, left + 100, top + 50]).image.size == (400, 200)
    do("open", text="calculator")
    users_desktop.person_minimizes(
        next(window for window in users_desktop.desktop.windows() if "Chromium" in window.title)
    )
    do("wait", duration=0.1)
    x, y = probe.state()["canvas"]
    do("right_click", coordinate=[x + 200, y + 40])
    probe.shows(events=[["right", 200, 40]])


def test_every_result_fits_a_client_and_says_how_to_get_the_rest(users_desktop, stdio):
    text = "".join(f"{n} 汉字😀 some words\n" for n in range(3000))
    (users_desktop.folder / "long.txt").write_text(text)
    assistant, read = stdio(), ""
    while len(read) < len(text):
        part = assistant.do("read_file", path="long.txt", max_chars=100_000, offset=len(read))
        read += part.texts[-1]
        assert tokens_in(part.text) < 25_000 and (read == text or f"offset={len(read)} gives more" in part.text)
    assert read == text


def test_processes_desktops_and_notifications(users_desktop, stdio, exits):
    assistant = stdio(answer=False)
    child = exits.enter_context(subprocess.Popen(["sleep", "100"]))
    exits.callback(child.kill)
    assert child.pid in [found["pid"] for found in assistant.do("list_processes", pattern="SLEE").json]
    assert assistant.call("kill_process", pid=child.pid).is_error and child.poll() is None
    assistant.answer = True
    assert "No such process" in assistant.call("kill_process", pid=child.pid, name="other").text
    assistant.do("kill_process", pid=child.pid, name="sleep")
    assert child.wait(5) == -15 and len(assistant.questions) == 2

    def desktops():
        return [
            users_desktop.x.numbers(users_desktop.x.root, name)[0]
            for name in ("_NET_CURRENT_DESKTOP", "_NET_NUMBER_OF_DESKTOPS")
        ]

    assert "no desktop of our own" in assistant.call("vdesk", action="close").text
    for action, place in (("ensure", [1, 2]), ("left", [0, 2]), ("ensure", [1, 2]), ("close", [0, 1])):
        assistant.do("vdesk", action=action)
        assert desktops() == place
    assert "no desktop 2" in assistant.call("vdesk", action="right").text

    assert "took no notification" in assistant.call("notify", title="a", message="b").text
    daemon = exits.enter_context(subprocess.Popen([sys.executable, "-uc", NOTIFICATIONS], stdout=subprocess.PIPE))
    exits.callback(daemon.kill)
    daemon.stdout.readline()
    assistant.do("notify", title="完成", message="<a href=x>1 & 2</a>")
    assert json.loads(daemon.stdout.readline()) == ["完成", "&lt;a href=x&gt;1 &amp; 2&lt;/a&gt;"]


NOTIFICATIONS = """
import asyncio, json
from dbus_fast import Message
from dbus_fast.aio import MessageBus
def heard(message):
    if message.member == "Notify":
        print(json.dumps(message.body[3:5]))
        return Message.new_method_return(message, "u", [1])
async def main():
    (bus := await MessageBus().connect()).add_message_handler(heard)
    print(await bus.request_name("org.freedesktop.Notifications"))
    await bus.wait_for_disconnect()
asyncio.run(main())"""


@pytest.mark.full
def test_calls_are_recorded_filmed_and_repeatable_as_a_routine_by_run_task(users_desktop, stdio):
    assistant = stdio()
    assert "start first" in assistant.call("record", action="save", path="a.gif").text
    assistant.do("record", action="start")
    seven = assistant.do("launch", command="galculator").id_of("7")
    assistant.do("act", steps=[{"tool": "click", "element_id": seven}, {"tool": "type", "text": "*6\n"}])
    assistant.do("record", action="save", path="sum.mp4")
    assistant.do("record", action="stop", path="sum.gif")
    assert (
        PIL.Image.open(users_desktop.folder / "sum.gif").n_frames >= 3
        and (users_desktop.folder / "sum.mp4").stat().st_size > 2000
    )
    run = assistant.do("status").json["run"]
    done = assistant.do("run_task", task='type "${sum}"; press enter', variables={"sum": "8*8"}, expect="64").json
    assert (done["status"], done["verified"], done["steps"]) == ("SUCCESS", True, 2)
    assert "key" in assistant.progress[-1]
    assistant.do("close_window")
    assert cli("gen-routine", run, "-o", "sum.yaml").returncode == 0
    assert assistant.do("run_task", routine="sum.yaml", expect=["42"]).json["verified"]
    assert "FAIL" in assistant.call("run_task", task="press esc", expect=["43"]).text
    (users_desktop.folder / "leak.yaml").write_text('secrets: [PATH]\nsteps:\n- type "${PATH}"')
    assert "--secret PATH" in assistant.call("run_task", routine="leak.yaml").text


def test_secrets_are_typed_and_never_returned(users_desktop, stdio, monkeypatch):
    monkeypatch.setenv("PHRASE", secret := "Vq7-zebra-Tk42")
    shown, assistant = users_desktop.probe("Shown", "+600+60"), stdio("--secret", "PHRASE", answer=False)
    users_desktop.probe()
    told = [assistant.do("type", window="Shown", text="${PHRASE}"), assistant.do("observe_scene")]
    shown.shows(text=secret)
    assert secret not in str([result.text for result in told]) and "${PHRASE}" in told[1].text
    assistant.do("screenshot", window="Probe", screen=True, path="all.png")
    seen = cli("observe", "--image", "all.png").stdout
    assert seen.count("Alpha") == 2 and "zebra" not in seen
    (users_desktop.folder / ".hidden").write_text("pin 1234")
    assert "didn't allow" in assistant.call("expect", path=".hidden", text="1234").text


def test_a_pause_ends_the_call_and_only_the_person_lifts_it(users_desktop, stdio):
    probe, assistant = users_desktop.probe(), stdio()
    batch = assistant.start("act", steps=[{"tool": "click", "target": "Alpha"}, {"tool": "sleep", "seconds": 100}])
    assert eventually(lambda: "1/2" in str(assistant.progress))
    assistant.do("pause", reason="Please log in")
    assert all(part in batch.result().text for part in ("1. click", "2. sleep: broken off", "Please log in"))
    assert assistant.call("click", target="Bravo").is_error and assistant.do("status").json["state"] == "stopped"
    users_desktop.person_allows()
    assert eventually(lambda: assistant.do("status").json["state"] == "ready")
    assistant.do("click", target="Bravo")
    probe.shows(events=["Alpha", "Bravo"])
