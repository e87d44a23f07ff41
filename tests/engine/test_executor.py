"""The life of a call, with no display."""

import logging
from dataclasses import replace
from typing import get_args

import pytest
from support.engine import element

from mio_cua import Call
from mio_cua.desktop.common.routes import Gesture
from mio_cua.desktop.common.tree_access import Hit
from mio_cua.engine.actionability import CHECKS
from mio_cua.records.reader import Run
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Element
from mio_cua.session.batch import Batch

SAVE, DELETE = element(1, "button", "Save", 10), element(2, "button", "Delete", 50)


def messages(receipt, phase):
    return [event.message for event in receipt.trace if event.phase == phase]


def test_the_trace_of_a_click_tells_its_target_route_point_and_input(engine, caplog):
    caplog.set_level(logging.DEBUG, "mio_cua")
    form = engine(SAVE, DELETE)
    receipt = form.call("click", target="Save")
    [point] = form.clicks()
    assert Box(*SAVE["bbox"]).contains(point)
    assert [event.point for event in receipt.trace if event.point] == [point]
    assert '"Save" is [1] button "Save" at [10, 10, 100, 20]' in messages(receipt, "resolve")[0]
    assert "real route" in messages(receipt, "route")[0] and "no sure background route" in messages(receipt, "route")[0]
    assert "left click x1" in messages(receipt, "send")
    assert [record.getMessage().partition(": ")[2] for record in caplog.records] == [e.message for e in receipt.trace]
    assert Run(form.session.recorder.folder).steps[0].receipt.trace == receipt.trace


def test_the_trace_names_the_look_alikes_of_the_target(engine):
    receipt = engine(SAVE, element(2, "text", "Save", 90)).call("click", target="Save")
    assert '[2] text "Save" at [10, 90, 100, 20]' in messages(receipt, "resolve")[1]


def test_the_trace_of_typing_has_lengths_and_a_verdict(engine):
    receipt = engine(element(1, "field", "Name", 10, value="Bo", states=["focused"])).call("type", text="Annabel")
    assert any("2 characters before, 7 typed, 2 now; changed" in text for text in messages(receipt, "check"))


def test_a_missing_target_is_awaited_and_refused(engine):
    form = engine(SAVE)
    receipt = form.call("click", target="Save as")
    assert (receipt.effect, form.clicks()) == ("refused", [])
    assert len(messages(receipt, "resolve")) == 1 and "not found yet" in messages(receipt, "resolve")[0]


def test_a_target_that_fails_the_hit_test_gets_no_click(engine):
    form = engine(SAVE)
    banner = Element("banner", "button", "Accept", Box(0, 0, 400, 300), form.scene.window.id)
    form.desktop.tree.hit_test = lambda ref, point: Hit([banner], frozenset())
    receipt = form.call("click", target="Save")
    assert (receipt.effect, form.clicks()) == ("refused", [])
    assert any("hit test failed" in message for message in messages(receipt, "check"))


@pytest.mark.parametrize("answer", [False, True])
def test_a_risky_click_asks_once(engine, answer):
    form = engine(SAVE, DELETE, answer=answer)
    assert form.call("click", target="Delete").delivered == answer
    assert (len(form.questions), len(form.clicks())) == (1, answer)


@pytest.mark.parametrize(
    ("settings", "why"),
    [({"blocked_regions": [0, 0, 200, 40]}, "blocked_regions"), ({"input": "background"}, "background")],
)
def test_an_edit_of_the_settings_reaches_the_next_call(engine, settings, why):
    form = engine(SAVE)
    form.session.source.replace(type(form.session.settings)(desktop="current", **settings))
    receipt = form.call("click", target="Save", button="right")
    assert (receipt.effect, form.clicks()) == ("refused", []) and why in receipt.detail


def test_an_id_from_a_scene_in_which_it_meant_another_node_is_refused(engine):
    form = engine(SAVE)
    shown = replace(form.scene, nodes=(replace(form.scene.by_id[1], text="Open"),))
    assert (form.call("click", shown, element_id=1).effect, form.clicks()) == ("refused", [])


def test_keys_are_refused_if_the_application_is_frozen(engine):
    form = engine(SAVE)
    form.desktop.answers = lambda window, timeout_s: False
    assert "not answering" in form.call("key", keys="ctrl+a").detail
    form.keyboard.press.assert_not_called()


def test_a_typed_password_is_in_no_trace_or_log(engine, caplog):
    caplog.set_level(logging.DEBUG, "mio_cua")
    form = engine(element(1, "password", "Password", 10, states=["focused"]))
    receipt = form.call("type", target="Password", text="hunter2!")
    assert form.keyboard.type_text.call_args.args[1] == "hunter2!"
    assert receipt.trace and "hunter2" not in receipt.model_dump_json() + caplog.text


def test_a_batch_stops_after_a_refusal_and_refuses_keys_for_an_unexpected_window(engine):
    form = engine(SAVE)
    batch = Batch(form.session)
    calls = [Call(tool="click", args={"target": name}) for name in ("Save", "Nothing", "Save")]
    assert [r.delivered for r in batch.run(calls, lambda call: batch.perform(call).receipt)] == [True, False]
    batch.expected_surfaces = {"another"}
    assert "has opened" in batch.perform(Call(tool="key", args={"keys": "a"})).receipt.detail


def test_every_gesture_has_its_checks():
    assert CHECKS.keys() == set(get_args(Gesture))
