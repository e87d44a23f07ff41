"""Keys that need no look between them, and long text that goes in at once. Judged by the files that are saved."""

import random
from pathlib import Path

import numpy as np
import pytest
from support.plans import agrees_with_a_whole_read, run_plan, unread
from support.process import eventually

from mio_cua.perception.capture import BACKDROP
from mio_cua.records.reader import Run
from mio_cua.steps.parser import parse_steps

LONG = "\n".join(f"{n}: naïve 你好 😀\tПривет, and a line that runs on for a while" for n in range(60))
# Its Down key does what the argument names. Whatever reaches another control is written to the file.
EDITOR = """import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
def note(*_): open(sys.argv[2], "a").write("reached")
text, box, slider = Gtk.TextView(editable=sys.argv[1] != "locked"), Gtk.VBox(), Gtk.Scale.new_with_range(0, 0, 9, 1)
text.get_buffer().set_text("one\\ntwo\\nthree")
text.get_buffer().connect("changed", note)
slider.set_value(5)
slider.connect("value-changed", note)
box.add(text), box.add(slider)
window = Gtk.Window(title="Editor", child=box, default_width=400, default_height=300)
def pressed(_, event):
    if event.keyval == 0xFF54 and sys.argv[1] == "dialog":
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Go on?", buttons=Gtk.ButtonsType.YES_NO)
        dialog.connect("key-press-event", note)
        dialog.show()
    elif event.keyval == 0xFF54:
        slider.grab_focus()
    return event.keyval == 0xFF54
text.connect("key-press-event", pressed)
window.show_all()
Gtk.main()"""


def test_keys_in_a_text_area_get_a_screenshot_each_and_no_look(rig, home, monkeypatch):
    (file := home / "a.txt").write_text("one\ntwo\nthree\n")
    rig.do('open "mousepad a.txt"; wait for "three"')
    steps = 'press ctrl+home; press down; press down; press shift+end; type "3"; press ctrl+s'
    receipts, result = run_plan(rig, monkeypatch, steps)
    assert eventually(lambda: file.read_text() == "one\ntwo\n3\n")
    assert (unread(receipts), receipts[3].effect) == ([True] * 4 + [False] * 2, "changed")
    run = Run(Path(result.artifacts))
    before, after = (run.frame(step.after).image for step in run.steps[2:4])
    assert not np.array_equal(before, after)
    assert "was not read" in run.scene(run.steps[3].after).notes[-1]


def test_what_unread_keys_bring_into_view_is_not_stored_while_there_is_a_secret(rig, home, monkeypatch):
    monkeypatch.setenv("TOKEN", secret := "tk-81f3Qz9Lw27c")
    (home / "a.txt").write_text("top\n" + "\n" * 200 + f"{secret}\n" * 60)
    rig.do('open "mousepad a.txt"; wait for "top"')
    receipts, result = run_plan(rig, monkeypatch, "press ctrl+end; press up; press up; press up", ["TOKEN"])
    run, area = Run(Path(result.artifacts)), rig.look().focused.box.grown(-30)
    assert unread(receipts)[:3] == [True] * 3
    for step in run.steps[:3]:
        assert set(np.unique(run.frame(step.after).crop(area._replace(width=60)))) <= {BACKDROP, 255}


@pytest.mark.parametrize("surprise", ["dialog", "focus"])
def test_a_key_that_leaves_the_editor_is_followed_by_a_look(rig, home, monkeypatch, surprise):
    rig.start("/usr/bin/python3", "-c", EDITOR, surprise, str(log := home / "log"))
    receipts, _ = run_plan(
        rig,
        monkeypatch,
        'press ctrl+home; press down; type "n"' if surprise == "dialog" else "press ctrl+home; press down; press f1",
    )
    assert (unread(receipts), log.exists()) == ([True, False, False], False)
    assert surprise == "focus" or (receipts[2].effect, "Go on?" in receipts[1].outcome) == ("refused", True)


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_a_long_text_replaces_the_selection_and_leaves_the_caret_after_it(rig, home, editor):
    (file := home / "a.txt").write_text("before\nold\nafter\n")
    rig.do(f'open "{editor} a.txt"; wait for "after"; press ctrl+home; press down; press shift+end')
    receipt = rig.call("type", text=LONG)
    rig.do('type "!"; press ctrl+s')
    assert eventually(lambda: file.read_text() == f"before\n{LONG}!\nafter\n"), file.read_text()
    assert (receipt.effect, any("through the tree" in event.message for event in receipt.trace)) == ("confirmed", True)


def test_a_text_that_takes_no_keys_gets_none_of_a_long_text(rig, home):
    rig.runtime.target_window.select(rig.start("/usr/bin/python3", "-c", EDITOR, "locked", str(home / "log")))
    assert (rig.call("type", text="word " * 10).effect != "confirmed", (home / "log").exists()) == (True, False)


def test_a_page_gets_every_key_of_a_long_text(rig):
    rig.open_page(
        "<input id=count type=hidden value=0><textarea id=t aria-label=Body onkeydown=count.value++></textarea>"
    )
    rig.do('click "Body"')
    text = "some words " * 6
    assert rig.call("type", text=text).effect == "confirmed"
    rig.page_shows(t=text, count=str(len(text)))


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_a_patched_tree_and_frame_are_the_same_as_whole_ones(rig, home, editor):
    (home / "a.txt").write_text(LONG)
    rig.do(f'open "{editor} a.txt"; wait for "Привет"')
    rig.configure(input="real")
    draw = random.Random(editor)
    moves = [
        'click "File"; press esc',
        'click "Edit"',
        "press right",
        "press down",
        "press esc",
        'type "."',
        "press ctrl+f",
    ]
    for move in draw.choices(moves, k=12):
        for step in move.split("; "):
            rig.session.executor.execute(*parse_steps(step))
        assert eventually(lambda: agrees_with_a_whole_read(rig), 3), move
