"""No work is done twice, and what is kept never changes what is seen."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageDraw
from support.pictures import new_builder, picture, pixels, texts
from support.scenes import element

from mio_cua.desktop.common.tree_access import Tree
from mio_cua.perception import tree_cache
from mio_cua.perception.capture import Capture
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.scene.targets import showing
from mio_cua.vision import ocr, reader
from mio_cua.vision.changes import changed_areas, changed_regions
from mio_cua.vision.images import Frame
from mio_cua.vision.runtime import OwnModel

ROWS = {f"Invoice {n} was paid": (20 + 330 * (n % 3), 10 + 23 * n) for n in range(30)}
SIZE = 1003, 715
places = st.tuples(st.integers(0, SIZE[0] - 1), st.integers(0, SIZE[1] - 1))
edits = st.tuples(st.sampled_from(["text", "box", "wipe", "dot", "scroll"]), places, st.integers(1, 250))


def edited(image, kind, place, amount):
    image, (x, y) = image.copy(), place
    pen = ImageDraw.Draw(image)
    if kind == "text":
        image.paste(picture({f"Total {amount}": (2, 2)}, (80, 22)), place)
    elif kind == "box":
        pen.rounded_rectangle((x, y, x + amount + 14, y + 28), 3, outline="#777")
    elif kind == "wipe":
        pen.rectangle((x, y, x + amount, y + amount), "#eee")
    elif kind == "dot":
        pen.point(place, (amount,) * 3)
    else:
        image.paste(image.crop((x // 2, amount, SIZE[0], SIZE[1])), (x // 2, 0))
    return image


def without_ids(image, builder):
    nodes = observe_pixels(pixels(image), builder).scene.nodes
    return [replace(node, id=0, parent=None, labelled_by=None) for node in nodes]


@settings(max_examples=12)
@given(st.lists(st.lists(edits, min_size=1, max_size=3), min_size=1, max_size=4))
def test_a_cached_look_equals_a_fresh_one(rounds):
    image, builder = picture(ROWS, SIZE), new_builder()
    without_ids(image, builder)
    for round_ in rounds:
        for edit in round_:
            image = edited(image, *edit)
        assert without_ids(image, builder) == without_ids(image, new_builder())


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 299), st.integers(0, 2)), max_size=12))
def test_the_changed_areas_hold_every_changed_byte(spots):
    before = np.zeros((100, 300, 3), np.uint8)
    after = before.copy()
    for spot in spots:
        after[spot] = 1
    areas = changed_areas(before, after)
    assert all(any(area.contains((x, y)) for area in areas) for y, x, _ in spots)
    assert all(after[area.slices].any() for area in areas)


@pytest.fixture
def runtime(monkeypatch):
    """Counts the pixels that the detector is given, and the lines that each reader is."""
    done, run, recognise = Counter(), OwnModel.run, ocr.recognise

    def counted(model, batch):
        done.update({"pixels": batch[0, :, :, 0].size} if "step 1" in model.facts else ["lines"])
        return run(model, batch)

    monkeypatch.setattr(OwnModel, "run", counted)
    monkeypatch.setattr(ocr, "recognise", lambda *arguments: done.update(["slow lines"]) or recognise(*arguments))
    return done


def test_one_digit_in_4k_is_seen_and_only_its_surroundings_are_read(runtime):
    builder = new_builder()
    assert "Total 702" in texts(picture(ROWS | {"Total 702": (3000, 1900)}, (3840, 2160)), builder)
    runtime.clear()
    after = picture(ROWS | {"Total 703": (3000, 1900)}, (3840, 2160))
    assert texts(after, builder) == [*ROWS, "Total 703"]
    assert (runtime["lines"], runtime["pixels"] < 3840 * 2160 / 20) == (1, True)
    runtime.clear()
    assert "Total 703" in texts(after, builder)
    assert not runtime


def test_text_that_moved_is_not_read_again(runtime):
    builder = new_builder()
    texts(picture(ROWS, SIZE), builder)
    runtime.clear()
    assert texts(picture({text: (x + 5, y + 7) for text, (x, y) in ROWS.items()}, SIZE), builder) == list(ROWS)
    assert runtime["lines"] == 0


def test_the_readings_that_are_kept_are_bounded(monkeypatch):
    monkeypatch.setattr(reader, "_CACHE_SIZE", 5)
    assert texts(picture(ROWS, SIZE), builder := new_builder()) == list(ROWS)
    assert len(builder._reader._cache) == 5


def glance_at(image, active=True):
    window = Window("w", "Main", Box(0, 0, *image.size), active=active)
    return Capture(window, (window,), (), (Frame(pixels(image), window.box),))


def scene_with(image, elements):
    builder, capture = new_builder(), glance_at(image)
    return builder.build(capture, builder.detect(capture), Tree(elements)).scene


@pytest.mark.parametrize("pattern", ["Invoice {} was paid", "第{}号发票已经付款"])
def test_what_the_tree_says_is_not_read_again_unless_it_is_wrong(runtime, pattern):
    image = picture({pattern.format(n): (20, 10 + 30 * n) for n in range(20)}, (400, 640))

    def rows(first):
        return [element("item", pattern.format(first + n), 10, 5 + 30 * n, 380, 30) for n in range(20)]

    assert {node.source for node in scene_with(image, rows(0)).nodes} == {"both"}
    assert max(runtime["lines"], runtime["slow lines"]) <= 3
    shifted = scene_with(image, rows(100))
    assert showing(shifted, pattern.format(7))
    assert not showing(shifted, pattern.format(107))


def test_what_the_tree_has_where_nothing_is_drawn_is_no_evidence():
    tree = [element("text", "Sent", 15, 15), element("text", "Saved", 15, 60), element("button", "Undo", 200, 60)]
    scene = scene_with(picture({"Sent": (20, 20)}), tree)
    assert [(node.text, sorted(node.states)) for node in scene.nodes] == [("Sent", []), ("Undo", ["hidden"])]
    assert not showing(scene, "Undo")


@pytest.mark.parametrize(("behind", "lags"), [(0, False), (45, True)])
def test_a_tree_whose_texts_lie_on_blank_paper_is_known_to_lag(behind, lags):
    rows = {name: (20, 20 + 90 * n) for n, name in enumerate(("Street", "Postcode", "Account"))}
    tree = Tree([element("text", name, x, y + behind, 80, 19) for name, (x, y) in rows.items()])
    builder, capture = new_builder(), glance_at(picture(rows, (320, 320)))
    assert builder.build(capture, builder.detect(capture), tree).tree_lags == lags


def test_a_digit_is_a_change_and_a_caret_is_not():
    def frame(text, caret=False):
        image = np.array(picture({text: (20, 20)}))
        image[20:38, 60] = 0 if caret else 255
        return Frame(image, Box(-100, 0, 320, 128))

    assert changed_regions(frame("702"), frame("702", caret=True)) == []
    assert changed_regions(frame("702"), frame("702.")) != []
    assert Box(-70, 20, 30, 20).contains(Box.around(changed_regions(frame("702"), frame("703"))).center)


@pytest.mark.parametrize("active", [True, False])
def test_a_tree_is_cached_for_as_long_as_it_has_been_stable(monkeypatch, active):
    clock, reads = SimpleNamespace(now=100.0), []
    monkeypatch.setattr(tree_cache, "time", SimpleNamespace(monotonic=lambda: clock.now))
    access = SimpleNamespace(
        read=lambda surfaces: reads.append(clock.now - 100) or Tree(),
        read_changed=lambda surfaces, changed: reads.append("part") or Tree(),
    )
    keeper, still = tree_cache.TreeCache(access, lambda *_: True), glance_at(picture({"0": (20, 20)}), active)
    for _ in range(10):
        keeper.read(still)
        clock.now += 0.5
    assert reads == ([0, 0.5, 1, 2, 4] if active else [n / 2 for n in range(10)])
    reads.clear()
    for _ in range(2):
        keeper.read(glance_at(picture({"7": (20, 20)}), active))
        clock.now += 0.5
    assert reads == ["part" if active else 5, 5.5]
