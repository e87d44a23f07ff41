"""The router, held input, focus restorer and observer, with no display."""

from dataclasses import replace

import pytest
from support.engine import element

from mio_cua.core.errors import ActionError
from mio_cua.core.keys import parse_chord
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.focus_restorer import FocusRestorer
from mio_cua.engine.held_input import Press
from mio_cua.scene.graph import Scene

SAVE = element(1, "button", "Save", 10)


def test_the_router_follows_the_toolkit_until_a_route_is_disabled(engine):
    form = engine(SAVE)
    router, scene = form.runtime.router, form.scene
    router.toolkit_name = lambda surface: "gtk3"
    assert router.choose("click", scene, scene.window, scene.by_id[1], only_sure=True) == "background"
    router.disable(scene.window, "background", "it raised itself")
    with pytest.raises(NotInBackground, match="it raised itself"):
        router.choose("click", scene, scene.window, scene.by_id[1], only_sure=True)
    assert router.choose("click", scene, scene.window, scene.by_id[1], only_sure=False) == "accessibility"


def test_held_input_is_released_where_it_went_down_and_that_is_reported_once(engine):
    form = engine(SAVE)
    held = form.runtime.held
    held.key_down(form.scene.window, ["shift"])
    held.button_down(form.scene.window, Press("left", (20, 20), 1))
    assert held.with_keys(parse_chord("a")) == [parse_chord("shift+a")]
    held.release_all("a reason")
    assert not held.names
    form.pointer.move.assert_called_once_with((20, 20))
    with pytest.raises(ActionError, match="a reason"):
        held.check_not_released()
    held.check_not_released()


def test_a_pointer_that_the_application_moved_is_put_back(engine):
    form = engine(SAVE)
    form.runtime.guard.lease.person_acted_within = lambda seconds: False
    restorer = FocusRestorer(form.runtime, form.scene.surfaces)
    assert restorer.restore("background") is None
    form.pointer.position.return_value = (50, 50)
    assert "moved the pointer" in restorer.restore("background")
    form.pointer.move.assert_called_once_with((0, 0))


def test_the_observer_goes_back_to_the_previous_target_if_the_present_one_has_closed(engine):
    form = engine(SAVE)
    window, target, observer = form.scene.window, form.runtime.target_window, form.runtime.observer
    target.select(window)
    target.select(replace(window, id="closed"))
    observe = observer.reader.observe
    observer.reader.observe = lambda id_: observe(id_) if id_ != "closed" else replace(observe(id_), scene=Scene())
    assert observer.refresh().window == window and target.id == window.id
