from mio_cua.engine.target_window import TargetTracker
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene, Window

BOX = Box(0, 0, 100, 100)
MAIL, EDITOR = Window("mail", "Mail", BOX, pid=1), Window("editor", "Editor", BOX, pid=2)
DIALOG = Window("dialog", "Save?", BOX, pid=2, kind="dialog", owner="editor")


def tracker(*windows, existing=()):
    return TargetTracker(lambda: list(windows), existing)


def test_the_previous_target_comes_back_only_if_it_was_chosen():
    chosen, assumed = tracker(MAIL, EDITOR), tracker(MAIL, EDITOR)
    chosen.select(MAIL)
    assumed.assume(MAIL)
    assert (chosen.is_chosen, assumed.is_chosen) == (True, False)
    for target in (chosen, assumed):
        target.select(EDITOR)
        target.drop_closed(Scene(EDITOR))
    assert (chosen.id, assumed.id) == ("mail", None)


def test_a_dialog_selects_its_owner_and_a_closed_window_is_forgotten():
    target = tracker(MAIL, EDITOR, DIALOG)
    target.select(MAIL)
    target.select(DIALOG)
    assert target.id == "editor"
    target.prune(Scene(EDITOR, (EDITOR, DIALOG)))
    target.drop_closed(Scene(EDITOR))
    assert target.id is None


def test_a_window_that_was_there_before_is_never_ours():
    target = tracker(MAIL, EDITOR, existing=[MAIL])
    for window in (MAIL, EDITOR):
        target.select(window, opened_by_us=True)
    assert (target.is_ours(MAIL), target.is_ours(EDITOR)) == (False, True)


def test_the_main_window_that_follows_a_start_dialog_becomes_the_target():
    splash = Window("splash", "Welcome", BOX, pid=2, kind="dialog")
    target = tracker(MAIL, splash, EDITOR)
    target.select(splash, opened_by_us=True)
    target.drop_closed(Scene(splash, (splash,), others=(MAIL,)))
    assert not target.follow_successor(Scene(others=(MAIL,)))
    assert target.follow_successor(Scene(others=(MAIL, EDITOR)))
    assert (target.id, target.is_ours(EDITOR)) == ("editor", True)
