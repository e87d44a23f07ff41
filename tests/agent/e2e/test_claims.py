"""What a model's claim of success must stand up to, on real applications."""

import contextlib

import pytest
from support.browser import Browser
from support.endpoint import calls, results
from support.offline import stored

from mio_cua import Agent, AgentConfig, Call, ScriptedPlanner, Task
from mio_cua.cli.output import show_result
from mio_cua.records.report.page import write_page

FORM = """<!doctype html><meta charset=utf-8><title>Entry</title><body style="font:18px sans-serif">
<label>Name <input id=n></label> <button onclick="add()">Add</button><p id=o></p><div id=all></div><script>
function add() {
  if (n.value.includes("@")) return o.textContent = "Der Eintrag konnte nicht gespeichert werden.";
  all.append(Object.assign(document.createElement("p"), {textContent: n.value}));
  o.textContent = n.value = "";
}</script>"""


def call(tool, **args):
    return Call(tool=tool, args=args)


def claim(*evidence, **more):
    return call("done", summary="Done.", evidence=list(evidence), **more)


def play(task, *turns, **settings):
    """Return the result, and why each claim was turned down."""
    planner = ScriptedPlanner(turns)
    config = AgentConfig(desktop="virtual", **settings)
    result = Agent(config, planner=planner, confirm=lambda question: True).run(task)
    return result, [receipt.detail for receipt in planner.receipts if receipt.action == "done"]


@pytest.fixture(autouse=True)
def files(home):
    (home / "memo.txt").write_text("old\n")
    (home / "form.html").write_text(FORM)
    (home / "archive").mkdir()


def test_listing_a_folder_is_no_move(home):
    listing, cited = call("list_dir", path="."), claim({"text": "memo.txt"})
    result, _ = play("Move memo.txt into archive", listing, cited, cited, cited)
    assert (result.status, "none was made" in result.summary, result.changes) == ("FAIL", True, [])
    result, _ = play("Which text files are here?", listing, cited)
    assert (result.status, result.verified, result.checks, result.changes) == ("SUCCESS", False, ['"memo.txt"'], [])
    result, _ = play("Make sure that memo.txt exists", listing, claim({"text": "memo.txt"}, intended=["no_change"]))
    assert (result.status, result.verified, result.doubts) == ("SUCCESS", False, ["The run changed nothing."])


def test_only_a_file_that_the_run_changed_is_evidence(home):
    result, refusals = play(
        "Move memo.txt into archive",
        call("make_dir", path="other"),
        claim({"path": "never.txt", "absent": True}),
        claim({"path": "form.html"}),
        call("move_file", src="memo.txt", dest="archive"),
        claim({"path": "memo.txt", "absent": True}),
    )
    assert [refusal.startswith("That was so before") for refusal in refusals] == [True, True]
    assert (result.status, result.verified, result.checks) == ("SUCCESS", True, ['no file "memo.txt"'])
    assert result.changes == ['make_dir "other"', 'move_file "memo.txt" "archive"']


@pytest.mark.parametrize(("editor", "tree"), [("mousepad", True), ("featherpad", False)])
def test_an_unsaved_document_turns_the_claim_down_until_it_is_saved(home, editor, tree):
    result, refusals = play(
        "Add Hello to memo.txt and save it",
        call("launch", command=f"{editor} memo.txt"),
        call("type", text="Hello "),
        claim({"text": "Hello"}),
        claim({"text": "Hello"}, intended=["unsaved"]),
        call("key", keys="ctrl+s"),
        claim({"text": "Hello"}),
        tree=tree,
    )
    assert ["has unsaved changes" in refusal for refusal in refusals] == [True, True]
    assert (result.status, result.verified, (home / "memo.txt").read_text()) == ("SUCCESS", True, "Hello old\n")


def test_an_edit_in_a_tab_that_is_no_longer_shown_counts_too():
    typing = call("launch", command="featherpad memo.txt"), call("type", text="Hello "), call("key", keys="ctrl+n")
    result, _ = play("Add Hello to memo.txt", *typing, *[claim({"text": "Untitled"})] * 3)
    assert (result.status, "memo.txt" in result.summary, "unsaved" in result.summary) == ("FAIL", True, True)


@pytest.mark.parametrize(
    ("task", "more"), [("Type Hello, but don't save", {}), ("在编辑器里输入 Hello", {"intended": ["unsaved"]})]
)
def test_a_task_may_leave_text_unsaved_and_the_result_says_so(task, more, capsys):
    typing = call("launch", command="mousepad"), call("type", text="Hello")
    result, refusals = play(task, *typing, claim({"text": "Hello"}, **more))
    assert (result.status, result.verified, refusals, len(result.doubts)) == ("SUCCESS", False, [], 1)
    show_result(result)
    printed = capsys.readouterr().out
    assert all(part in printed for part in ('checked: "Hello"', "changed: window", "doubt:", "has unsaved changes"))


@pytest.mark.parametrize("tree", [True, pytest.param(False, marks=pytest.mark.full)])
def test_own_typing_counts_only_once_the_page_has_taken_it(endpoint, tree):
    def cite(text):
        return calls(("done", {"summary": "Added.", "evidence": [{"text": text}]}))

    add = "click", {"target": "Add"}
    endpoint.script = [
        calls(("launch", {"command": "form.html"})),
        calls(("type", {"target": "Name", "text": "Ann@Lee"})),
        cite("Ann@Lee"),
        calls(add),
        cite("Ann@Lee"),
        calls(("type", {"target": "Name", "text": "Ann Lee"}), add),
        cite("Ann Lee"),
    ]
    result = Agent(AgentConfig(base_url=endpoint.url, model="m", desktop="virtual", tree=tree)).run("Add Ann")
    assert "was not submitted" in results(endpoint.requests[3])[-1]
    assert "reported an error" in results(endpoint.requests[5])[-1]
    assert (result.status, result.verified) == ("SUCCESS", True), result.summary
    assert any("konnte nicht" in doubt for doubt in result.doubts)


@pytest.mark.full
def test_an_error_may_be_the_answer_that_the_task_wants():
    trying = call("launch", command="form.html"), call("type", target="Name", text="a@b"), call("click", target="Add")
    claims = (claim({"text": text}, intended=["error"]) for text in ("a@b", "konnte nicht gespeichert"))
    result, refusals = play("Does the form accept a@b?", *trying, *claims)
    assert (result.status, result.verified, len(refusals), len(result.doubts)) == ("SUCCESS", False, 1, 1)


def test_a_dialog_must_be_closed_unless_the_task_wants_it_open():
    opening = call("launch", command="galculator"), call("click", target="Help"), call("click", target="About")
    cited = claim({"text": "Credits"})
    result, refusals = play("Which version is it?", *opening, cited, claim({"text": "Credits"}, intended=["dialog"]))
    assert (result.status, ["is still open" in refusal for refusal in refusals]) == ("SUCCESS", [True])
    assert play("Open the calculator's About dialog", *opening, cited)[0].status == "SUCCESS"


def test_a_steps_doubt_reaches_the_result_and_the_page(home):
    (home / "long.txt").write_text("".join(f"This is line {number} of the file\n" for number in range(400)))
    reading = call("launch", command="mousepad long.txt"), call("read_all", direction="down", max_chars=1000)
    result, _ = play("What does it say?", *reading, claim({"text": "line 3"}), tree=False)
    assert (result.status, result.verified) == ("SUCCESS", False), result.summary
    assert any(doubt.startswith("Step 2") and "there is more" in doubt for doubt in result.doubts), result.doubts
    write_page(stored(result), home / "run.html")
    with contextlib.closing(Browser()) as browser:
        browser.open((home / "run.html").as_uri())
        assert browser.text("#doubts") == f"Doubts: {len(result.doubts)}"
        browser.press("4")
        assert all(text in browser.text("#details") for text in (*result.doubts, *result.checks, *result.changes))


def test_the_persons_check_does_not_excuse_a_task_that_says_to_save():
    task = Task(instruction="Type Hello and save it", expect="Hello")
    result, _ = play(task, call("launch", command="mousepad memo.txt"), call("type", text="Hello "), claim())
    assert (result.status, any("unsaved" in doubt for doubt in result.doubts)) == ("FAIL", True)


@pytest.mark.parametrize(
    ("turn", "status", "turns"),
    [
        (lambda count: [], "FAIL", 5),
        (lambda count: call("done", evidence="wrong"), "FAIL", 3),
        (lambda count: call("click", element_id=900 + count), "ABORTED", 9),
        (lambda count: call(f"unknown_{count}"), "ABORTED", 9),
    ],
)
def test_a_planner_that_gets_nowhere_is_not_asked_for_ever(turn, status, turns):
    asked = []
    result, _ = play("Do it", *[lambda scene: asked.append(1) or turn(len(asked))] * 100, max_steps=8)
    assert (result.status, len(asked)) == (status, turns)


# Its dialog takes a path, and closes only a while after Enter. F5 in its window writes the file.
EXPORTER = """import gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
window = Gtk.Window(title="Exporter", child=Gtk.Label(label="Ready"))
dialog, path = Gtk.Dialog(title="Export"), Gtk.Entry()
dialog.set_transient_for(window), dialog.set_modal(True), dialog.get_content_area().add(path)
path.connect("activate", lambda _: GLib.timeout_add(700, dialog.hide))
keys = {0xFFC1: dialog.show_all, 0xFFC2: lambda: open(path.get_text(), "w").close()}
window.connect("key-press-event", lambda _, event: keys.get(event.keyval, int)())
window.show_all()
Gtk.main()"""


@pytest.mark.parametrize("writes", [True, False])
def test_keys_wait_for_a_dialog_that_closes_late_and_a_named_file_must_be_there(rig, home, monkeypatch, writes):
    rig.start("/usr/bin/python3", "-c", EXPORTER)
    rig.as_users_desktop(monkeypatch)
    file = home / "out.pdf"
    steps = [call("key", keys="f4"), call("type", text=f"{file}\n"), call("key", keys="f5" if writes else "f6")]
    planner = ScriptedPlanner([steps, claim()])
    result = Agent(AgentConfig(desktop="current"), planner=planner).run(Task(instruction=f"Export it to {file}"))
    assert (file.exists(), result.status) == (writes, "SUCCESS" if writes else "FAIL")
    assert writes or "does not exist" in planner.receipts[-1].detail


def test_a_claim_waits_until_what_its_plan_read_has_been_seen(home):
    plan = [call("write_file", path="new.txt", content="x"), call("read_file", path="memo.txt"), claim()]
    result, objections = play("Write new.txt", plan, claim())
    assert (result.status, ["have not seen" in text for text in objections]) == ("SUCCESS", [True])
