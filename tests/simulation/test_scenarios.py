"""The real loop on a simulated desktop."""

import json
import time
from pathlib import Path

import pytest
import yaml
from support.endpoint import calls, done, id_of, results
from support.offline import SCENARIOS, by_id, call, play, stored, written
from support.offline import done as claim

from mio_cua import AgentConfig, Task, UsageError
from mio_cua.perception.window_reader import observe_image
from mio_cua.records.reader import Run
from mio_cua.scene.text import scene_text
from mio_cua.simulation.format import load_scenario
from mio_cua.simulation.generate.scenario import write_run, write_screen

NAMES = ["across", "calculator", "editor", "files", "web"]
OLD = """\
name: login
active_window: Sign in
source: screenshot
elements:
  - {id: 0, text: Name, role: text, bbox: [10, 10, 60, 20], source: ocr}
  - {id: 1, text: '', role: Edit, bbox: [80.0, 10, 200, 20], source: uia}
  - {id: 2, text: 007, role: button, bbox: [10, 50, 60, 20], source: merged}
  - text: No
    role: unknown
  - {id: 2, text: 删除, role: Button}
"""
FORM = """\
files: {in.txt: "Total: 5"}
end: saved
screens:
  - id: form
    active_window: Form
    elements:
      - {id: 1, role: field, text: Name, value: '', source: tree, states: [focused]}
      - {id: 2, role: button, text: Keep}
    actions: [{do: 'type "Ann" into "Name"', to: filled}]
  - id: filled
    like: form
    elements: [{id: 1, role: field, text: Name, value: Ann, source: tree, states: [focused]}]
    actions:
      - {do: click "Keep", to: busy, files: {out.txt: Ann, in.txt: null}, clipboard: Kept}
      - {do: press enter, to: busy}
  - {id: busy, active_window: Form, elements: [{text: Working}], then: saved}
  - {id: saved, active_window: Form, elements: [{text: Saved}]}
"""


@pytest.mark.parametrize("perceive", [False, True], ids=["as recorded", "perceived"])
@pytest.mark.parametrize("name", NAMES)
def test_the_smoke_tasks_replay(name, perceive):
    result = play(SCENARIOS / f"{name}.yaml", perceive=perceive)
    assert (result.status, result.verified) == ("SUCCESS", True), result.summary


def test_a_model_on_a_scenario_gets_real_receipts(endpoint):
    endpoint.script = [
        calls(("launch", {"command": "计算器"})),
        lambda request: calls(("click", {"element_id": 999})),
        calls(("type", {"text": "123*456\n"})),
        calls(done({"text": "56088"})),
    ]
    result = play(SCENARIOS / "calculator.yaml", "Work out 123 × 456", base_url=endpoint.url, model="gpt-4o")
    told = results(endpoint.requests[-1])
    assert (result.status, told[1].startswith("refused: There is no node"), told[2]) == (
        "SUCCESS",
        True,
        "changed: display: 0 → 56088",
    )
    assert (id_of(endpoint.requests[1], "7") > 0, "image_url" in json.dumps(endpoint.requests[1])) == (True, True)


def test_leaving_the_path_ends_the_run_and_the_model_is_not_told_the_way(endpoint):
    endpoint.script = [calls(("launch", {"command": "calculator"})), calls(("click", {"target": "7"}))]
    result = play(SCENARIOS / "calculator.yaml", "Work it out", base_url=endpoint.url)
    assert (result.status, len(endpoint.requests), stored(result).steps[-1].receipt.effect) == ("FAIL", 2, "refused")
    assert "left the recorded path on screen 2" in result.summary
    assert 'goes on with: type "123*456"' in result.summary
    assert "ends on screen 4" in play(SCENARIOS / "calculator.yaml", 'open calculator; expect "0"').summary


def test_perceiving_again_goes_by_the_images_and_not_by_the_stored_scene(home):
    text = (SCENARIOS / "web.yaml").read_text(encoding="utf-8").replace("image: ", f"image: {SCENARIOS.as_posix()}/")
    wrong = written("web.yaml", text.replace("text: Bar seat", "text: Cellar"))
    steps = 'open "booking.html"; expect "Cellar"'
    assert ["ends on screen" in play(wrong, steps, perceive=anew).summary for anew in (False, True)] == [True, False]


def test_a_one_screen_file_of_0_3_loads_as_it_is():
    old = written("old.yaml", OLD)
    result = play(old, 'open notepad; type "Ann" into "Name"; click button "007"; click "No"; press enter')
    assert (result.status, result.verified, result.steps) == ("SUCCESS", False, 5)
    assert play(old, 'click "007"; expect "Sign in"').verified
    assert [play(old, steps).status for steps in ('click "7"', 'type "Ann" into "Name"; expect "Ann"')] == ["FAIL"] * 2
    assert "nobody to ask" in play(old, 'click "删除"').summary
    assert len({node.id for node in stored(result).scene(1).nodes} - {0}) == 5
    assert play(written("empty.yaml", ""), 'expect no "x"').status == "SUCCESS"


def test_branches_files_the_clipboard_and_screens_that_come_by_themselves():
    form = written("form.yaml", FORM)
    reads = 'read "Total: {}" from file "in.txt" as n; type "Ann"; click "Keep"; expect "Working"; read clipboard as c'
    result = play(form, f'{reads}; wait for "Saved"; expect file "out.txt" contains "Ann"; expect no file "in.txt"')
    assert (result.status, result.variables) == ("SUCCESS", {"n": "5", "c": "Kept"})
    assert play(form, 'type "Ann\n" into "Name"').status == "SUCCESS"
    assert "left the recorded path" in play(form, 'type "Bob" into "Name"').summary


def test_waits_take_no_time_but_a_ring_of_screens_ends(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: pytest.fail("it slept") if seconds > 0.05 else None)
    ring = written("ring.yaml", "screens: [{id: a, active_window: A, then: b}, {id: b, active_window: B, then: a}]")
    assert "waited 900 s" in play(ring, 'wait for "C" up to 900 s').summary


def test_nothing_real_is_touched(home, tmp_path, monkeypatch):
    (real := tmp_path / "real.txt").write_text("mine")
    (home / "in.txt").write_text("mine")
    monkeypatch.setattr("subprocess.Popen", lambda *arguments, **_: pytest.fail(f"it started {arguments}"))
    monkeypatch.setattr("mio_cua.tools.files.send2trash", lambda path: pytest.fail("it used the trash"))
    file = written("s.yaml", f"active_window: W\nfiles: {{in.txt: theirs, '../../../../{real.name}': x}}")
    paths = [str(real), "../" * 12 + str(real), "~/new.txt", "C:\\new.txt", "\\\\server\\share\\new.txt"]
    turns = [
        call("read_file", path=str(real)),
        *(call("write_file", path=path, content="x", mode="write", allow_overwrite=True) for path in paths),
        call("read_file", path="in.txt"),
        call("move_file", src="in.txt", dest="moved.txt"),
        call("delete_file", path="moved.txt"),
        call("launch", command="xterm -e touch new.txt"),
        claim({"path": "~/new.txt", "text": "x"}),
    ]
    result = play(file, "Do it", *turns, confirm_off=True)
    receipts = [step.receipt for step in stored(result).steps]
    assert (result.status, receipts[0].effect, receipts[6].output) == ("SUCCESS", "refused", "theirs")
    assert (real.read_text(), sorted(path.name for path in home.iterdir())) == (
        "mine",
        [".mio_cua", "in.txt", "s.yaml"],
    )
    assert not any("scenario-" in receipt.detail for receipt in receipts)


def test_a_scenario_made_from_a_run_holds_what_the_run_saw_and_no_more(home):
    turns = [
        call("read_file", path="in.txt"),
        by_id("type", "Name", text="Ann"),
        call("click", target="Nothing"),
        by_id("click", "Keep"),
        call("wait_for", text="Saved"),
        call("clipboard_get"),
        call("move_file", src="out.txt", dest="done/"),
        call("list_dir", path="done"),
        claim({"path": "done/out.txt"}),
    ]
    first = stored(play(written("form.yaml", FORM), "Fill it in", *turns))
    write_run(first, "again", Path("again.yaml"), images=True)
    second = stored(play("again.yaml", "", *turns))
    assert (second.status, second.task) == ("SUCCESS", "Fill it in")
    assert [step.receipt.output for step in second.steps] == [step.receipt.output for step in first.steps]
    assert scene_text(second.scene(second.last_look)) == scene_text(first.scene(first.last_look))


def test_a_screen_from_an_image_is_the_scene_that_was_seen():
    look = observe_image(SCENARIOS / "web.images/3.png")
    write_screen(look, "one", "3.png", Path("one.yaml"), images=True)
    result = play("one.yaml", 'type "x" into "Guest name"')
    assert (result.status, scene_text(stored(result).scene(1))) == ("SUCCESS", scene_text(look.scene))
    only_image = written("image.yaml", "image: one.images/1.png")
    assert play(only_image, 'expect "Garden table"').verified


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_as_people_save_them(encoding):
    routine = 'variables: {code: 007, 答: No}\nsteps:\n  - do: click "${code}"\n    effect:\n'
    routine += "  - 点击“${答}”\n  - 确认“删除”\n"
    for name, text in {"old": OLD, "routine": routine}.items():
        Path(name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_scenario(Path("old")).model_dump() == load_scenario(written("clean", OLD)).model_dump()
    result = play("old", Task(routine="routine"))
    assert (result.status, result.variables["code"], result.variables["答"]) == ("SUCCESS", "007", "No")


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 9)}]\n" for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("scenario", "name: x\nelements:\n  - {text: a}\n  - {bbox: [1, 2]}", "line 4: elements.1.bbox"),
        ("scenario", "name: x\nactive_windw: W", 'line 2: active_windw: unknown key; the nearest is "active_window"'),
        (
            "scenario",
            "screens:\n  - id: a\n    actions:\n      - {do: press a, to: b}",
            "line 4: screens.0.actions.0.to",
        ),
        ("scenario", "screens:\n  - {id: a}\n  - {id: b, like: b}", "line 3: screens.1.like: no earlier screen"),
        ("scenario", "name: x\nimage: gone.png", "line 2: image: there is no file"),
        (
            "scenario",
            "screens:\n- actions:\n  - {do: {tool: clik}, to: 1}",
            'line 3: screens.0.actions.0.do: There is no tool "clik"',
        ),
        ("scenario", "future: 1\nversion: 2", "line 2: version: format version 2 is newer than version 1"),
        ("scenario", BOMB, "more than 400000 values"),
        ("scenario", "#" * (5 << 20), "larger than the limit of 4 MiB"),
        ("routine", 'steps:\n  - press a\n  - clik "A"', "line 3: steps.1.do: .* is not a plain step"),
        ("routine", "steps:\n  - press a; press b", "line 2: steps.0.do: give one step here"),
        ("routine", 'steps:\n  - press a\n  - type "${x}"', "line 3: steps.1.do: x is neither among the variables"),
        (
            "routine",
            "steps:\n  - do: press a\n    efect: {}",
            'line 3: steps.0.efect: unknown key; the nearest is "effect"',
        ),
        ("routine", "steps:\n  - press a\n  - do: {tool: make_dir}", "line 3: steps.1.do: path: Field required"),
        ("routine", "variables: {x: }\nsteps: ['type \"${x}\"']", "needs a value for x"),
        ("routine", "version: 7\nsteps: 3", "format version 7 is newer"),
        ("routine", "", "steps: Field required"),
        ("routine", BOMB, "more than 100000 values"),
    ],
    ids=range(18),
)
def test_a_wrong_file_names_its_line_and_field(home, kind, text, message):
    wrong, right = written("wrong.yaml", text), written("right.yaml", OLD)
    with pytest.raises(UsageError, match=message):
        play(wrong, "press a") if kind == "scenario" else play(right, Task(routine=wrong))
    assert not AgentConfig().artifact_dir.exists()


@pytest.mark.parametrize("has_data", [True, False], ids=["today", "before receipts had data"])
def test_a_remark_on_a_move_is_not_taken_for_its_path(home, has_data):
    written("files.yaml", "files: {a.txt: A}")
    turns = call("move_file", src="a.txt", dest="kept/"), call("read_file", path="kept/a.txt")
    events = stored(play("files.yaml", "Move it", *turns)).folder / "steps.jsonl"
    lines = [json.loads(line) for line in events.read_text(encoding="utf-8").splitlines()]
    receipt = next(line["receipt"] for line in lines if "receipt" in line)
    receipt["detail"] += "; it waited, to keep to actions_per_minute"
    if not has_data:
        del receipt["data"], receipt["trace"]
    events.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    write_run(Run(events.parent), "moved", home / "moved.yaml", images=False)
    assert yaml.safe_load((home / "moved.yaml").read_text(encoding="utf-8"))["files"].keys() == {"a.txt", "kept/"}
