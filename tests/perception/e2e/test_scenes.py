"""Scenes of real applications."""

import json
import shlex

import psutil
import pytest
from PIL import Image
from support.process import COMMAND, cli, eventually

from mio_cua.desktop.linux.atspi.bus import Bus, Ref
from mio_cua.scene.geometry import Box
from mio_cua.scene.targets import showing


@pytest.mark.parametrize("editor", ["mousepad", "featherpad", "gtk4-print-editor"])
def test_each_toolkits_tree_lies_on_its_pixels(rig, editor):
    rig.do(f'open "{editor}"')
    assert eventually(lambda: any(node.role == "textarea" for node in rig.look().nodes))
    menu = rig.node("Help")
    assert (menu.source, menu.role in ("menu", "menuitem")) == ("both", True)
    assert rig.call("type", target="textarea", text="Hello").effect == "confirmed"
    assert rig.do('click "Help"').diff[0] == "popup opened"
    assert showing(rig.look(), "About")


def test_ids_last_through_input_a_menu_and_a_move(rig):
    rig.do('open "galculator"')

    def ids():
        return {node.text: node.id for node in rig.look().nodes if node.role == "toggle"}

    first = ids()
    assert rig.do('click "7"').diff == ["display: 0 → 7"]
    rig.do('click "View"; press esc')
    window = rig.look().window
    rig.person_moves(window, window.box.moved(-150, 60))
    assert ids() == first


def test_a_dialog_belongs_to_the_scene_and_blocks_its_window(rig):
    receipt = rig.do('open "mousepad"; type "x"; press ctrl+s')
    assert 'dialog "Save As" opened' in receipt.diff
    scene = rig.look()
    assert [surface.kind for surface in scene.surfaces] == ["window", "dialog"]
    assert {node.surface for node in scene.nodes if node.actions} == {scene.surfaces[1].id}
    assert "type" in rig.node("Name:", "field").actions


def test_a_terminal_has_clickable_text_and_says_that_it_has_no_tree(rig):
    rig.runtime.target_window.select(
        rig.start("xterm", "-fa", "DejaVu Sans Mono", "-fs", "12", "-e", "sh", "-c", "echo Build finished; cat")
    )
    assert eventually(lambda: showing(rig.look(), "Build finished"))
    assert rig.look().notes == ("pixels only: this window has no accessibility tree",)
    assert rig.do('click "Build finished"').route == "real"


def test_a_covered_window_shows_its_own_pixels_and_no_others(rig):
    rig.do('open "galculator"')
    cover = rig.start("xterm", "-fa", "DejaVu Sans Mono", "-e", "sh", "-c", "yes PRIVATE | head -20; cat")
    rig.person_moves(cover, rig.look().window.box.grown(40, 40))
    rig.person_focuses(cover)
    assert rig.node("sqrt").source == "both"
    assert not showing(rig.look(), "PRIVATE")


def test_a_node_that_vanishes_during_the_read_costs_only_itself(rig, monkeypatch):
    rig.do('open "galculator"')
    before, gone, call = {node.text for node in rig.look().nodes if node.ref}, Ref.parse(rig.node("sqrt").ref), Bus.call

    def vanishing(bus, ref, method, *arguments):
        # After its state is read, the application itself answers that there is no such object.
        lost = ref == gone and not method.endswith("GetState")
        return call(bus, Ref(ref.bus, ref.path + "999999") if lost else ref, method, *arguments)

    monkeypatch.setattr(Bus, "call", vanishing)
    assert {node.text for node in rig.look().nodes if node.ref} == before - {"sqrt"}
    assert rig.node("sqrt").source == "vision"


def test_a_frozen_application_is_still_seen_and_the_scene_says_how(rig):
    rig.do('open "galculator"')
    psutil.Process(rig.look().window.pid).suspend()
    assert rig.node("sqrt").source == "vision"
    assert "didn't answer" in rig.runtime.scene.notes[0]


@pytest.mark.full
def test_a_long_list_gives_its_visible_rows(rig, home):
    (home / "many").mkdir()
    for number in range(2000):
        (home / "many" / f"file{number:04}.txt").touch()
    rig.do('open "thunar many"; wait for ".txt"; press ctrl+2')

    def is_at_the_top():  # Thunar may put its cursor on whichever file it read first, and scroll there
        names = [node.text for node in rig.look().nodes if node.role == "cell" and node.text.startswith("file")]
        if names[:6] == [f"file{number:04}.txt" for number in range(6)]:
            return True
        rig.call("scroll", direction="up", amount=100)
        return False

    assert eventually(is_at_the_top, 60)
    rig.do('scroll to "file0040.txt"')
    cells = [node for node in rig.look().nodes if node.role == "cell" and node.text.startswith("file")]
    assert 5 < len(cells) < 30
    assert all(cell.box.top >= rig.node("Name", "header").box.bottom for cell in cells[:1])
    assert 'cell "file0040.txt": selected' in rig.do('click "file0040.txt"').diff


def test_observe(rig, home):
    rig.do('open "galculator"; open "mousepad"')
    assert 'window "Untitled 1 - Mousepad":' in cli("observe", **rig.env).stdout
    done = cli("observe", "--window", "galc", "--json", "--overlay", "o.png", **rig.env)
    scene = json.loads(done.stdout)
    seven = next(node for node in scene["nodes"] if node["text"] == "7")
    assert {"id", "role", "text", "value", "states", "bbox", "source", "actions"} <= seven.keys()
    assert Box(*seven["bbox"]).share_in(Box(*scene["window"]["bbox"])) == 1
    assert (scene["truncated"], "total" in scene["timings_ms"]) == (False, True)
    assert list(Image.open(home / "o.png").size) == scene["window"]["bbox"][2:]
    pixels = json.loads(cli("observe", "--window", "galc", "--json", "--no-tree", **rig.env).stdout)
    assert {node["source"] for node in pixels["nodes"]} == {"vision"}
    missing = cli("observe", "--window", "nope", **rig.env)
    assert (missing.returncode, '"Galculator"' in missing.stderr) == (1, True)


def test_the_agents_own_terminal_is_never_the_target(rig):
    rig.do('open "galculator"')
    terminal, _ = rig.key_logger("own")
    rig.person_focuses(terminal)
    shown = cli("observe", WINDOWID=str(int(terminal.id, 16)), **rig.env).stdout
    assert (shown.startswith('window "galculator"'), '"own"' in shown) == (True, False)


def test_a_terminal_is_known_as_our_own_without_windowid(rig, home):
    rig.do('open "galculator"')
    command = (
        f"unset WINDOWID; until [ -e go ]; do sleep 0.1; done; {shlex.join(COMMAND)} observe > part; mv part shown"
    )
    rig.person_focuses(rig.start("xterm", "-e", "sh", "-c", command))
    (home / "go").touch()
    assert eventually((home / "shown").exists, 60)
    assert (home / "shown").read_text().startswith('window "galculator"')


def test_a_pages_control_with_neither_role_nor_name_is_a_button(rig):
    swatch = '<span style="display:inline-block;width:14px;height:14px;margin:9px;background:{0}" {1}></span>'
    backdrop = '<div style="height:300px" onclick="log(0)"></div>'
    rig.open_page(f"Colours {swatch.format('red', 'onclick=log(1)')}{swatch.format('blue', '')}{backdrop}")
    page = rig.node("Colours").box
    [red] = [node for node in rig.look().nodes if node.role == "button" and node.box.bottom > page.top]
    rig.call("click", element_id=red.id)
    rig.page_shows(events=[1])
