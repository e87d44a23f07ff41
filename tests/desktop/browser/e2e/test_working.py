"""In an inactive tab of a covered window, judged by what the page reports."""

import contextlib
import hashlib
import random
import re
import threading

import pytest
from support.assistant import Assistant
from support.process import ROOT, cli, eventually

from mio_cua import Stopped

PAD = """<div id=pad role=img aria-label=Pad style="width:500px;height:200px;background:#2060e0"></div><script>
let path = [], since;
const at = e => [e.offsetX, e.offsetY];
pad.onmousedown = e => { path = []; since = e.timeStamp };
pad.onmousemove = e => e.buttons && path.push(e.offsetY) === 6 && window.reports && log("under way");
pad.onmouseup = e => log(!e.isTrusted ? "untrusted" : path.length > 5 ? ["drag", Math.max(...path), ...at(e)]
  : e.timeStamp - since > 550 ? "long" : [e.button, e.detail, ...at(e), ...e.shiftKey ? ["shift"] : []]);
pad.onwheel = e => { e.preventDefault(); log(["wheel", Math.sign(e.deltaY)]) }</script>"""
CONTROLS = """<p><input type=range aria-label=Volume value=0 style="width:300px" onchange="log(this.value > 80)">
<p><span draggable=true ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</span>
<span style="margin-left:200px;padding:20px" ondragover="return false"
  ondrop="log(event.dataTransfer.getData('text'))">Lane</span>
<form onsubmit="log(guest.value); return false"><label>Guest <input id=guest value=old></label></form>
<p><label><input type=checkbox onchange="log(this.checked)"> Agree</label>
<label>PIN <input type=password value=hunter22></label>
<label>Year <select onchange="log(this.value)">{years}</select></label>""".format(
    years="".join(f"<option>{year}" for year in range(1990, 2030))
)


def test_every_gesture(covered, site):
    opened = covered.do(f'open "{site.page("Form", PAD + CONTROLS)}"')
    scene = covered.look()
    assert scene.window.id.startswith("browser:") and opened.effect == "confirmed"
    assert "hunter22" not in str(scene) and "The person's own page" not in str(scene)
    left, top, *_ = covered.node("Pad").box
    at = {"x": left + 30, "y": top + 40}

    def do(tool, *expected, **args):
        receipt = covered.call(tool, **args)
        assert receipt.delivered and receipt.route == "background", receipt
        site.got(*expected)

    do("click", [0, 1, 30, 40], **at)
    do("click", [2, 1, 30, 40], **at, button="right")
    do("click", [0, 1, 30, 40], [0, 2, 30, 40], **at, count=2)
    do("click", [0, 1, 30, 40, "shift"], **at, modifiers="shift")
    do("click", "long", **at, hold_s=0.6)
    do("scroll", ["wheel", 1], **at, amount=1)
    curve = {"x1": left + 10, "y1": top + 10, "via": [[left + 200, top + 180]], "x2": left + 400, "y2": top + 20}
    do("drag", ["drag", 180, 400, 20], **curve)
    slider = covered.node("Volume").box
    do("drag", True, x1=slider.left + 6, y1=slider.center[1], x2=slider.right - 20, y2=slider.center[1])
    do("drag", "card 7", target="Card", to_target="Lane")
    do("type", "你好，世界 a<b> 😀", target="Guest", text="你好，世界 a<b> 😀\n")
    do("check", True, target="Agree")
    do("select", "2027", target="Year", option="2027")
    assert covered.node("Year", "combo").value == "2027"


def test_a_focus_that_moves_unseen_is_known_to_the_guard(covered, site):
    body = "<style>* {outline:0}</style><button onclick='this.textContent = 1'>Count</button> <button>Delete</button>"
    covered.do(f'open "{site.page("Plain", body + "<p>Row" * 100)}"; click "Count"; press tab')
    assert [node.text for node in covered.runtime.scene.nodes if "focused" in node.states][-1] == "Delete"
    assert not covered.call("key", keys="enter").delivered and covered.questions


def test_frames_dialogs_and_history(covered, site):
    inner = "<button style='margin:30px' onclick=log(location.hostname)>{}</button>"
    select = "<select aria-label=Size onchange=log(this.value)><option>Small<option>Large</select>"
    other, same = site.page("Other", inner.format("Far") + select, "localhost"), site.page("Same", inner.format("Near"))
    body = f"""<iframe src={other} style="border:9px solid;padding:12px"></iframe><iframe src={same}></iframe>
    <p><button onclick="log(confirm('Keep the draft?'))">Ask</button>
    <button onclick="log(prompt('Your name', 'Ann'))">Name</button>
    <button onclick="log(confirm('This will permanently delete it.'))">Tidy</button>
    <a href={site.page("Second", "<p>Second page")}>Onward</a> <a target=_blank href=/Second>Beside</a>"""
    covered.do(f'open "{site.page("First", body)}"; click "Far"; click "Near"; select "Large" in "Size"')
    site.got("localhost", "127.0.0.1", "Large")
    assert covered.node("Far").source == covered.node("Near").source == "both"
    covered.do('click "Ask"; expect "Keep the draft?"; click "Cancel"; click "Name"; type "李雷"; press enter')
    site.got(False, "李雷")
    covered.do('click "Tidy"')
    assert not covered.call("click", target="OK").delivered and covered.questions
    covered.do('press esc; click "Onward"; expect "Second page"; click "Back"; expect "Onward"; press alt+right')
    site.got(False)
    covered.do(f'expect "Second page"; type "{site.url("/First")}" into "Address"; press enter; click "Beside"')
    covered.do('wait for "Second page"')
    assert covered.call("close_window").effect == "confirmed" and covered.look().window.title == "First"
    for address in ("chrome://settings", "javascript:log(1)", "file:///etc/hostname"):
        assert not covered.call("type", target="Address", text=f"{address}\n").delivered
    assert "didn't load" in covered.call("launch", command="http://a.invalid/").detail
    site.got()


def test_an_upload_and_a_download(covered, site, home):
    (home / "报告 1.bin").write_bytes(data := random.Random(1).randbytes(3_000_000))
    (home / ".key").write_text("secret")
    site.files["/data.bin"] = "application/octet-stream", data
    body = """<input type=file aria-label=Attach onchange="fetch('/up', {method: 'POST', body: this.files[0]})">
    <a href=/data.bin>Fetch</a>"""
    covered.do(f'open "{site.page("Files", body)}"; click "Attach"')
    for path in (".key", "/etc/hostname"):
        assert "doesn't get this file" in covered.call("type", target="File name", text=f"{path}\n").detail
    covered.do('type "报告 1.bin" into "File name"; click "OK"')
    assert eventually(lambda: site.uploads) == [data]
    told = covered.do('click "Fetch"').detail + covered.do('wait for "Downloaded"').detail
    assert f'"{home}/Downloads/data.bin", 3000000 bytes, SHA-256 {hashlib.sha256(data).hexdigest()}' in told


@pytest.mark.parametrize(
    "browser", [(), pytest.param(["--force-device-scale-factor=1.5"], marks=pytest.mark.full)], indirect=True
)
def test_zoom_does_not_move_a_click(rig, browser, agent, site):
    rig.runtime.target_window.select(browser.window)
    rig.configure(input="real")
    rig.do("press ctrl+=; press ctrl+=")  # for the whole site, so also for the agent's tab
    inner = site.page(
        "Inner", "<button style='margin:70px 0 0 200px;padding:0' onclick=log('far')>Far</button>", "localhost"
    )
    body = f"""<p style="margin:900px 0 900px 200px"><button style=padding:0 onclick=log(devicePixelRatio)>Go</button>
    <iframe src={inner} style="border:20px solid"></iframe></p>."""
    agent.do(f'open "{site.page("Zoomed", body)}"; click "Go"; scroll down 1; click "Far"')
    site.got(1.875 if browser.flags else 1.25, "far")
    assert agent.node("Go").source == agent.node("Far").source == "both"


def test_a_stop_in_a_drag_releases_the_button_and_lets_go_of_the_tab(rig, browser, covered, site):
    covered.do(f'open "{site.page("Sketch", PAD + "<script>reports = true</script>")}"')
    left, top, *_ = covered.node("Pad").box
    path = [[left + 20 + step % 2 * 300, top + 30] for step in range(200)]
    threading.Thread(target=lambda: eventually(lambda: site.events) and cli("stop")).start()
    with pytest.raises(Stopped):
        covered.call("drag", x1=left + 20, y1=top + 30, via=path, x2=left + 400, y2=top + 30)
    site.got("under way", ["drag", 30, 20, 30])
    assert cli("run", 'focus "Sketch"; scroll down 1').returncode == 0


def test_the_web_smoke_task_passes_through_a_tab_from_pixels_alone(covered, home):
    done = cli("smoke", ROOT / "smoke/web.yaml", "--desktop", "current")
    assert "PASS web" in done.stdout, done.stderr
    assert '"id": "browser:' in next(home.glob(".mio_cua/artifacts/*/steps.jsonl")).read_text()


@pytest.mark.full
def test_a_long_page_is_cut_to_what_is_in_view_and_its_sheets_work_with_no_tree(covered, site):
    rows = "".join(f"<p>Row {n} <button onclick='log(confirm(`Open row {n}?`))'>Open</button>" for n in range(3000))
    covered.do(f'open "{site.page("Long", rows)}"')
    scene = covered.look()
    assert scene.truncated and len(scene.nodes) < 80 and covered.node("Row 3").ref
    done = cli("run", f'open "{site.url("/Long")}"; click "Open" near "Row 5"; click "OK"', "--no-tree")
    assert done.returncode == 0, done.stderr
    site.got(True)


@pytest.mark.full
def test_an_assistant_holds_and_reads_a_tab_and_a_routine_repeats_its_run(covered, site):
    rows = [f"Entry {number}" for number in range(60)]
    url = site.page("Diary", PAD + "<button onclick=log('sent')>Note</button><p>" + "<p>".join(rows))
    with contextlib.closing(Assistant.over_stdio()) as assistant:
        assistant.do("launch", command=url)
        assistant.do("hold", keys="shift")
        assistant.do("click", target="Pad")
        assistant.do("hold", action="up")
        site.got([0, 1, 250, 100, "shift"])
        assert re.findall(r"Entry \d+", assistant.do("read_all").texts[-1]) == rows
    assert cli("run", f'open "{url}"; click "Note"').returncode == 0
    assert cli("gen-routine", "last", "-o", "note.yaml").returncode == 0
    assert cli("run", "--routine", "note.yaml").returncode == 0
    site.got("sent", "sent")


def test_a_control_with_neither_role_nor_name_is_a_button(covered, site):
    covered.do(f'open "{site.page("Bare", "<div style=width:14px;height:14px;background:red onclick=log(1)></div>")}"')
    covered.call("click", element_id=covered.node("red", "button").id)
    site.got(1)
