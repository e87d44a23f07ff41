"""Windows that are huge, or never stand still, cost what an ordinary one does."""

import shutil
from collections import Counter

import pytest
from support.process import eventually

from mio_cua.desktop.linux.atspi.bus import Bus, Ref
from mio_cua.perception import settling
from mio_cua.scene.targets import showing

CELLS = [("A1", "Bolts"), ("B1", "120"), ("A4", "Nuts")]
CUT = "a long list or page is cut to the part in view; scroll for the rest"
SPINNER = """<style>@keyframes turn {to {rotate: 1turn}}</style><div style="width: 40px; height: 40px;
border: 6px solid; border-radius: 50%; border-top-color: white; animation: turn .8s linear infinite"></div>"""


@pytest.fixture
def calls(monkeypatch):
    """Counts the questions to the accessibility bus, which is what a tree's time goes to."""
    counted, call = Counter(), Bus.call
    monkeypatch.setattr(Bus, "call", lambda *arguments: counted.update(["all"]) or call(*arguments))
    return counted


def test_a_table_that_reports_a_billion_children_gives_its_visible_rows(rig, home, monkeypatch, calls):
    (home / "many").mkdir()
    for number in range(300):
        (home / "many" / f"file{number:03}.txt").touch()
    rig.do('open "thunar many"; wait for "300 files"; press ctrl+2; wait for "Size"')
    table, get = Ref.parse(rig.runtime.scene.by_id[rig.node("file000.txt", "cell").parent].ref), Bus.get

    async def boastful(bus, ref, name):
        return 2**30 if (ref, name) == (table, "Accessible.ChildCount") else await get(bus, ref, name)

    monkeypatch.setattr(Bus, "get", boastful)
    calls.clear()
    scene = rig.look()
    assert 5 < sum(node.role == "cell" and node.text.startswith("file") for node in scene.nodes) < 30
    assert (calls["all"] < 3000, scene.truncated, scene.notes) == (True, True, (CUT,))


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("localc"), reason="needs libreoffice-calc and libreoffice-gtk3")
def test_a_real_spreadsheet_gives_its_visible_cells_where_they_are_drawn(rig, calls):
    rig.runtime.target_window.select(rig.start("libreoffice", "--nologo", "--calc"))
    assert eventually(lambda: [node for node in rig.look().nodes if node.text == "Bold" and node.ref], 30)
    assert rig.call("type", text="Bolts\t120\n\n\nNuts\n").delivered
    calls.clear()
    scene = rig.look()
    assert [(node.text, node.value) for node in scene.nodes if node.role == "cell"] == CELLS
    assert (calls["all"] < 5000, scene.notes) == (True, (CUT,))
    assert rig.node("Bold").box.top >= rig.node("File").box.bottom + rig.node("Save").box.height


@pytest.mark.parametrize("sections", [1, 200])
def test_a_page_of_20000_nodes_gives_its_visible_part(rig, calls, sections):
    size = 10_000 // sections
    rows = ["".join(f"<p><a href=#>Entry {part * size + n}</a>" for n in range(size)) for part in range(sections)]
    rig.open_page("".join(f"<section aria-label=Part>{part}</section>" for part in rows))
    # The browser builds so large a tree in instalments.
    assert eventually(lambda: rig.look().truncated and any(node.ref for node in showing(rig.look(), "Entry 5")), 60)
    calls.clear()
    scene = rig.look()
    assert 10 < sum(node.role == "link" for node in scene.nodes) < 40
    assert (calls["all"] < 3000, scene.truncated, scene.notes) == (True, True, (CUT,))


def test_a_spinner_and_a_caret_do_not_hold_up_a_step(rig, monkeypatch):
    rig.open_page(f"{SPINNER}<p><input id=word aria-label=Word><p><button onclick='this.innerText=7'>Count</button>")
    monkeypatch.setattr(settling, "SETTLING", settling.Settling(timeout_s=10_000))  # only settling can end the wait
    assert rig.do('type "Hi" into "Word"').effect == "confirmed"
    assert 'button: "Count" → 7' in rig.do('click "Count"').diff
    # Chromium adds its memory use to a tab's name at a moment of its own.
    assert [change for change in rig.do("press shift; press shift").diff if not change.startswith("tab: ")] == []


PAGE = """<input id=word aria-label=Word><input id=box type=checkbox aria-label=Box><p id=sum>Sum 9</p>
<button onclick="sum.innerText = 'Sum 10'">Add</button> <button onclick="late.hidden = false">More</button>
<ul><li>Anna <button onclick=parentNode.remove()>Drop</button><li>Ben <button>Drop</button></ul>
<div><p id=late hidden style="position: fixed; right: 40px; bottom: 40px"><a href=#>Far away</a></div>"""


@pytest.mark.parametrize(
    ("application", "steps"),
    [
        ("galculator", ['click "7"', 'click "MS"', 'type "+1="']),
        ("mousepad --preferences", ['check "Show line numbers"', "press tab", 'click "Editor"']),
        ("featherpad", ['type "Hello"', "press ctrl+f", 'type "ell"', "press ctrl+n"]),
        (None, ['type "a" into "Word"', 'check "Box"', 'click "Add"', 'click "More"', 'click "Drop" near "Anna"']),
    ],
)
def test_a_tree_read_only_where_pixels_changed_equals_one_read_whole(rig, calls, application, steps):
    rig.do(f'open "{application}"') if application else rig.open_page(PAGE)

    def told(scene):
        # The test page's title, which reports its state, follows a moment later.
        nodes = [node for node in scene.nodes if node.ref and not node.text.startswith("{")]
        return {(node.id, node.role, node.text, node.value, node.states, node.box) for node in nodes}

    costs = []
    for step in steps:
        rig.do(step)
        patched = told(rig.runtime.scene)
        calls.clear()
        assert told(rig.look()) == patched, step
        whole = calls.pop("all")
        rig.runtime.observer.reader.trees.note_input()
        rig.runtime.observer.refresh()
        costs.append(calls["all"] / whole)
    assert min(costs) < 0.5


@pytest.mark.parametrize("scale", [1.25, 2])
def test_a_scaled_browsers_page_lies_on_its_pixels(rig, home, scale):
    (home / "far.html").write_text(
        "<p style='margin: 90px 160px'><button onclick='document.title=7'>Far button</button>"
    )
    place = "--window-position=30,20 --window-size=560,360"
    rig.do(f'open "chromium --force-device-scale-factor={scale} {place} far.html"')
    assert eventually(lambda: any(n.text == "Far button" and n.source == "both" for n in rig.look().nodes))
    rig.do('click "Far button"')
    assert eventually(lambda: rig.look().window.title.startswith("7 "))
