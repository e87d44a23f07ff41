"""A receipt leads with the action's own effect, and leaves toolbars and read-outs out."""

from support.scenes import MAIN, caption, element, scene_of

from mio_cua.engine.calls import Receipt, ReceiptData
from mio_cua.scene.alerts import new_notices
from mio_cua.scene.diff import find_changes
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.scene.identity import Identities
from mio_cua.scene.summary import summarize

DIALOG = Window("d", "Confirm", Box(200, 200, 300, 200), kind="dialog", owner="w", modal=True)


def editor(ids, *more, bold=(), undo=("disabled",), total="0", name="", at="0, 0", surfaces=(MAIN,)):
    return scene_of(
        element("toolbar", "Tools", 0, 0, 800, 30, ref="bar"),
        element("button", "Undo", 0, 2, parent="bar", states=undo),
        element("toggle", "Bold", 100, 2, parent="bar", states=bold),
        element("cell", "Total", 10, 60, value=total),
        element("field", "Name", 10, 100, value=name),
        element("text", at, 10, 574),
        *more,
        ids=ids,
        surfaces=surfaces,
    )


def told(*more, target=None, **changed):
    ids = Identities()
    before, after = editor(ids), editor(ids, *more, **changed)
    node = next((node for node in before.nodes if node.name == target), None)
    return summarize(find_changes(before, after), before, after, node)


def test_the_target_comes_first_and_minor_changes_are_left_out():
    summary = told(caption("300", 400, 300), target="Name", name="Ada", total="5", undo=(), bold=["checked"], at="3, 4")
    assert summary == (['field "Name": "" → "Ada"'], ['cell "Total": 0 → 5'], False)


def test_a_minor_change_is_told_when_it_is_the_only_one():
    assert told(bold=["checked"], undo=(), at="3, 4") == ([], ['toggle "Bold": checked'], True)
    assert told(at="3, 4") == ([], ['text: "0, 0" → "3, 4"'], True)
    assert told() == ([], [], False)


def test_long_lists_are_cut():
    [listed] = told(*(element("item", f"Row {n}", 300, 60 + 30 * n) for n in range(9))).rest
    assert (listed.count("item"), listed.endswith("and 5 more")) == (4, True)


def test_a_message_box_and_a_toast_are_messages_and_a_form_s_labels_are_not():
    def notices(*more, surfaces=(MAIN,)):
        ids = Identities()
        return new_notices(editor(ids), editor(ids, *more, surfaces=surfaces))

    line = element("text", "Keep the format?", 210, 210, 200, surface="d")
    assert notices(line, surfaces=(MAIN, DIALOG)) == ["Keep the format?"]
    assert notices(line, element("field", "Width", 210, 260, surface="d"), surfaces=(MAIN, DIALOG)) == []
    assert notices(element("text", "Three rows were moved.", 300, 300, 200)) == ["Three rows were moved."]
    assert notices(element("text", "Page width", 300, 300)) == []


def test_files_and_the_saved_state_come_between_the_messages_and_the_rest():
    data = ReceiptData(app_paths=["/a.txt"], saved=True, leading=2)
    receipt = Receipt(action="click", effect="changed", diff=["own", "message", "rest"], data=data)
    assert receipt.outcome == 'changed: own; message; wrote "/a.txt"; document saved; rest'
