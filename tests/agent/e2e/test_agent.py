"""Whole runs through the SDK, on real applications."""

import base64
import json
import stat
from pathlib import Path

import pytest
from support.endpoint import calls, done, id_of, results, screen

from mio_cua import Acted, Agent, AgentConfig, Call, NotDelivered, Observed, ScriptedPlanner, Session, Task
from mio_cua.perception.window_reader import observe_image
from mio_cua.vision.images import load_image

OPEN = ("launch", {"command": "galculator"})


def click(caption):
    return "click", {"target": caption}


@pytest.fixture
def run(endpoint):
    def ran(*script, task="Do it", tools=(), **settings):
        endpoint.script = list(script)
        config = AgentConfig(**{"base_url": endpoint.url, "model": "m", "desktop": "virtual"} | settings)
        return Agent(config, tools=tools).run(task)

    return ran


def entries(result):
    return [json.loads(line) for line in Path(result.artifacts, "steps.jsonl").read_text().splitlines()]


def test_a_model_picks_nodes_and_its_evidence_is_checked(run, endpoint):
    def by_ids(*captions):
        return lambda request: calls(*(("click", {"element_id": id_of(request, caption)}) for caption in captions))

    result = run(
        calls(OPEN), by_ids("7", "*", "6"), by_ids("="), calls(done({"text": "41"})), calls(done({"text": "42"}))
    )
    assert (result.status, result.verified, result.steps, result.usage.model_calls) == ("SUCCESS", True, 5, 5)
    assert results(endpoint.requests[2])[1] == "changed: display: 0 → 7"
    assert results(endpoint.requests[4])[-1].startswith('refused: Expected "41", but found: "42"')


def test_success_with_nothing_done_is_not_success(run, rig, monkeypatch):
    rig.start("galculator")
    rig.as_users_desktop(monkeypatch)
    claims = [calls(done()), calls(done({"text": "sqrt"})), calls(done({"path": "."}))]
    result = run(*claims, desktop="current")
    assert (result.status, result.verified, result.steps) == ("FAIL", False, 0)
    assert "Nothing has been done" in result.summary


def test_what_was_already_so_is_no_evidence(run, home):
    (home / "old.txt").write_text("old")
    stale = [{"text": "sqrt"}, {"text": "Error", "absent": True}, {"path": "old.txt", "text": "old"}]
    result = run(calls(OPEN), calls(click("7")), *(calls(done(evidence)) for evidence in stale))
    assert (result.status, "That was so before" in result.summary) == ("FAIL", True)


def test_reading_what_stood_there_does_not_vouch_for_input_that_showed_nothing(run):
    read = ("read_text", {"target": "sqrt"})
    result = run(calls(OPEN), calls(("key", {"keys": "f7"}), read), *[calls(done({"text": "sqrt"}))] * 3)
    assert (result.status, "last input changed nothing" in result.summary) == ("FAIL", True)
    assert run(calls(OPEN), calls(read), calls(done({"text": "sqrt"}))).status == "SUCCESS"


@pytest.mark.parametrize(
    ("expect", "ending", "status"),
    [
        ("78", done(), "SUCCESS"),
        ("78", ("fail", {"reason": "?"}), "SUCCESS"),
        ("79", done({"text": "78"}), "FAIL"),
        ("sqrt", ("fail", {"reason": "?"}), "FAIL"),
    ],
)
def test_expect_overrules_the_model(run, expect, ending, status):
    result = run(
        calls(OPEN), calls(click("7"), click("8")), calls(ending), task=Task(instruction="Do it", expect=expect)
    )
    assert (result.status, result.verified) == (status, status == "SUCCESS")


def test_a_cycle_is_named_and_broken(run, endpoint):
    result = run(calls(OPEN), *[calls(click("7")), calls(click("AC"))] * 10)
    assert (result.status, len(endpoint.script) > 5) == ("FAIL", True)
    assert '"7" → click' in result.summary or '"AC" → click' in result.summary
    assert any(text.startswith("refused: It is going in a cycle") for text in results(endpoint.requests[-1]))


def test_repeating_a_key_that_makes_progress_is_no_cycle(run):
    assert run(calls(OPEN), *[calls(click("7"))] * 5, calls(done({"text": "77777"}))).status == "SUCCESS"


def test_a_batch_ends_at_its_limit_and_at_the_first_surprise(run, endpoint):
    digits = [click(digit) for digit in "1234"]
    result = run(
        calls(OPEN, ("type", {"text": "9"})),
        calls(*digits),
        calls(("click", {"element_id": 999}), click("5"), done({"text": "123"})),
        calls(click("Help"), click("About"), ("type", {"text": "5"})),
        batch_limit=3,
    )
    told = [text.partition(":")[0] for text in results(endpoint.requests[-1])]
    assert told == ["confirmed", *["changed"] * 4, "refused", *["refused"] * 3, "changed", "changed", "refused"]
    assert "A dialog or window has opened" in results(endpoint.requests[-1])[-1]
    assert '="9123"' in screen(endpoint.requests[3])
    assert result.steps == 9


def test_five_thousand_characters_from_a_tool_reach_the_model(run, endpoint, home):
    text = "".join(f"{number:04} " for number in range(1000))
    (home / "data.txt").write_text(text)

    def fetch(kind: str, count: int = 1) -> str:
        """Gives the data."""
        return kind * count + text

    result = run(
        calls(("read_file", {"path": "data.txt"}), ("fetch", {"kind": "ab", "count": "2"}), ("fetch", {"count": 1})),
        calls(done({"path": "data.txt", "text": "0999"})),
        tools=[fetch],
    )
    from_file, from_function, wrong = results(endpoint.requests[1])
    assert (text in from_file, f"abab{text}" in from_function) == (True, True)
    assert wrong == "refused: Wrong arguments: kind: Field required."
    required_action = {tool["function"]["name"]: tool["function"] for tool in endpoint.requests[0]["tools"]}
    assert required_action["fetch"]["description"] == "Gives the data."
    assert required_action["fetch"]["parameters"]["properties"] == {
        "kind": {"type": "string"},
        "count": {"type": "integer"},
    }
    assert result.status == "SUCCESS"


def test_the_step_limit(run):
    assert run(calls(OPEN), calls(click("1")), calls(click("2")), max_steps=2).status == "ABORTED"
    assert run(calls(OPEN), calls(click("1")), calls(done({"text": "1"})), max_steps=2).status == "SUCCESS"


def test_the_record_is_written_as_it_happens_and_is_private(home):
    so_far = []

    def watch(event):
        if isinstance(event, Acted):
            so_far.append(next(home.glob(".mio_cua/artifacts/*/steps.jsonl")).read_text().count('"finished"'))

    result = Agent(AgentConfig(desktop="virtual"), on_event=watch).run('open "galculator"; click "7"')
    folder = Path(result.artifacts)
    header = json.loads((folder / "run.json").read_text())
    assert (so_far, result.verified) == ([1, 2], False)
    assert (header["version"], header["task_id"], header["result"]["status"]) == (1, result.task_id, "SUCCESS")
    assert [entry["event"] for entry in entries(result)] == [
        *["decided", "started", "ready", "sent", "finished"] * 2,
        "decided",
        "judged",
    ]
    last = entries(result)[9]
    assert (last["receipt"]["diff"], last["receipt"]["route"]) == (["display: 0 → 7"], "background")
    assert {"total", "input", "rest", "look"} <= last["receipt"]["timings_ms"].keys()
    scene = json.loads((folder / f"looks/{last['look']:04}.json").read_text())
    assert "7" in [node["value"] for node in scene["nodes"]]
    assert list(load_image(folder / f"looks/{last['look']:04}.png").shape[1::-1]) == scene["image_bbox"][2:]
    assert not [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]


def test_a_secret_is_typed_but_neither_it_nor_the_key_is_sent_or_stored(run, endpoint, home, monkeypatch):
    secret, key = "Tangerine-Wombat", "sk-0123456789abcdef"
    monkeypatch.setenv("PW", secret)
    monkeypatch.setenv("OPENAI_API_KEY", key)
    (home / "out.txt").write_text(f"{key}\n")
    result = run(
        calls(("launch", {"command": "mousepad out.txt"})),
        calls(("type", {"text": "${PW}"}), ("key", {"keys": "ctrl+s"}), ("read_file", {"path": "out.txt"})),
        calls(("write_file", {"path": "copy.txt", "content": "${PW}"})),
        task=Task(instruction="Do it", secrets=["PW"]),
        model="gpt-4o",
    )
    assert secret in (home / "out.txt").read_text()
    assert not (home / "copy.txt").exists()
    assert "${PW}" in screen(endpoint.requests[-1])
    folder = Path(result.artifacts)
    sent = endpoint.requests[-1]["messages"][-1]["content"][1]["image_url"]["url"].partition(",")[2]
    (home / "sent.png").write_bytes(base64.b64decode(sent))
    pictures = [str(observe_image(path).scene.nodes) for path in (home / "sent.png", *folder.rglob("*.png"))]
    everything = "".join(
        [json.dumps(endpoint.requests), *(path.read_text() for path in folder.rglob("*.json*")), *pictures]
    )
    assert ("Wombat" in everything, "0123456789" in everything, "Document" in pictures[0]) == (False, False, True)


def test_old_runs_are_pruned_and_the_users_files_are_not(home):
    config = AgentConfig(desktop="virtual", artifact_dir=home / "runs", artifact_max_bytes=1)
    (home / "runs/mine").mkdir(parents=True)
    (home / "runs/mine/run.json").write_text("{}")
    _, second = (Agent(config).run('expect file "runs"') for _ in range(2))
    assert {path.name for path in (home / "runs").iterdir()} == {"mine", second.task_id}


def test_a_scripted_planner_and_events():
    events = []
    planner = ScriptedPlanner(
        [
            Call(tool="launch", args={"command": "galculator"}),
            lambda scene: Call(tool="click", args={"element_id": next(n.id for n in scene.nodes if n.text == "7")}),
            Call(tool="type", args={"text": "${rest}"}),
            Call(tool="done", args={"summary": "Typed.", "evidence": [{"text": "789"}]}),
        ]
    )
    task = Task(instruction="Type it", variables={"rest": 89})
    result = Agent(AgentConfig(desktop="virtual"), planner=planner, on_event=events.append).run(task)
    assert (result.status, result.summary, planner.receipts[1].diff) == ("SUCCESS", "Typed.", ["display: 0 → 7"])
    assert [type(event) for event in events] == [Observed, Acted] * 3 + [Observed]


def test_a_session():
    with Session(AgentConfig(desktop="virtual")) as session:
        session.open("galculator")
        session.click("7")
        session.click(next(node for node in session.observe().nodes if node.text == "8"))
        assert session.read("display") == "78"
        with pytest.raises(NotDelivered) as raised:
            session.click(999)
    assert raised.value.receipt.effect == "refused"
    assert json.loads((session.artifacts / "run.json").read_text())["result"]["steps"] == 5
