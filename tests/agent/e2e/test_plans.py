"""Whole tasks in one reply, on real applications."""

import pytest
from support.endpoint import plan, results, screen

from mio_cua import Agent, AgentConfig


@pytest.fixture
def run(endpoint, home):
    (home / "memo.txt").write_text("red fish\n")

    def ran(*script, task="Change memo.txt and save it", **settings):
        endpoint.script = list(script)
        config = AgentConfig(base_url=endpoint.url, model="m", desktop="virtual", **settings)
        return Agent(config, confirm=lambda question: True).run(task)

    return ran


def test_one_reply_goes_through_menus_and_dialogs_that_it_has_not_seen(run, home):
    result = run(
        plan(
            'open "mousepad memo.txt"',
            'type "one "',
            'menu "File > Save As"',
            "press ctrl+a",
            f'type "{home}/copy.txt\\n"',
            'maybe click "Replace"',
            "maybe press enter",
            'expect "copy.txt"',
            'done "Saved a copy."',
        )
    )
    assert (result.status, result.verified, result.usage.model_calls) == ("SUCCESS", True, 1), result.summary
    assert ((home / "copy.txt").read_text(), (home / "memo.txt").read_text()) == ("one red fish\n", "red fish\n")


def test_a_plan_stops_at_a_wrong_name_and_one_more_reply_repairs_it(run, endpoint, home):
    steps = 'open "mousepad memo.txt"', 'click "File"', 'click "Save All Files"', 'type "x"', "press ctrl+s", 'done "."'
    result = run(plan(*steps), plan("press esc", "continue from 4"))
    stop = results(endpoint.requests[1])[0].splitlines()[-1]
    assert stop.startswith('STOPPED at 3 click "Save All Files": refused')
    assert ('"Save All"' in stop, "popup:" in screen(endpoint.requests[1])) == (True, True)
    assert (result.status, (home / "memo.txt").read_text()) == ("SUCCESS", "xred fish\n")


def test_text_is_not_typed_into_a_question_but_an_answer_may_follow_it(run, endpoint, home):
    run(
        plan('open "mousepad memo.txt"', 'type "x"', "press ctrl+w", 'type "s"'),
        plan("press esc", "press ctrl+w", "press esc", 'expect "xred fish"'),
    )
    first, second = results(endpoint.requests[2])
    assert ("STOPPED at 4" in first, "STOPPED" in second) == (True, False)
    assert (home / "memo.txt").read_text() == "red fish\n"


def test_done_waits_for_a_look_when_a_step_showed_nothing(run, endpoint):
    result = run(plan('open "galculator"', "press f7", 'done "."'), plan('click "7"', 'expect "7"', 'done "."'))
    assert "Nothing shows that" in results(endpoint.requests[1])[0]
    assert (result.status, result.checks) == ("SUCCESS", ['"7"'])


def test_evidence_may_have_been_seen_earlier_unless_it_was_replaced(run, endpoint):
    result = run(
        plan('open "galculator"', 'type "123"', 'type "4"', 'done "." evidence=[{"text": "123"}]'),
        plan('menu "Help > About"', 'expect "Credits"', 'click "Close"', 'done "." evidence=[{"text": "Credits"}]'),
        task="Who wrote the calculator?",
    )
    assert 'Expected "123"' in results(endpoint.requests[1])[0]
    assert (result.status, result.verified) == ("SUCCESS", False), result.summary


def test_a_models_check_cannot_guess_at_a_guarded_file(run, endpoint, home):
    (home / ".netrc").write_text("password hunter2")
    run(plan('expect file ".netrc" contains "hunter2"'), plan('expect file ".netrc" contains "other"'))
    assert ["can't be cited" in text for text in results(endpoint.requests[2])] == [True, True]


def test_a_picture_on_request(run, endpoint):
    run(plan('open "galculator"', 'zoom "7"'), plan('click "7"'), images=True)
    assert [len(request["messages"][-1]["content"]) for request in endpoint.requests[1:3]] == [3, 2]


def test_a_run_that_makes_no_progress_ends(run, endpoint):
    result = run(plan('open "galculator"'), *(plan(f"click [{900 + count}]") for count in range(30)))
    assert (result.status, "nothing new" in result.summary, len(endpoint.requests)) == ("FAIL", True, 11)
