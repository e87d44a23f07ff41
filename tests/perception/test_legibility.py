import numpy as np
import pytest
from PIL import ImageFilter
from support.pictures import new_builder, picture, pixels
from support.scenes import caption, element, scene_of

from mio_cua.core.textmatch import looks_like
from mio_cua.engine.scrolling.wheel_point import clear_lane
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.diff import diff
from mio_cua.scene.geometry import Box
from mio_cua.scene.identity import Identities
from mio_cua.scene.targets import showing
from mio_cua.vision.images import Frame
from mio_cua.vision.motion import measure_shift


@pytest.mark.parametrize(
    ("reading", "text", "alike"),
    [
        ("lllegal value", "Illegal", True),
        ("Echec du paiement", "Échec", True),
        ("Err0r: disk full", "error*full", True),
        ("Payrnentfailed", "Payment failed", True),
        ("Total l0O", "Total 100", True),
        ("Select All", "Ali", False),
        ("Mirror", "Error", False),
        ("Invoice 18", "Invoice 1", False),
        ("Invoice 13", "Invoice 18", False),
        ("not saved", "saved", False),
    ],
)
def test_a_sure_reading_stands_only_for_what_looks_the_same(reading, text, alike):
    assert looks_like(reading, text) == alike


@pytest.mark.parametrize(("scale", "blur"), [(1, 0), (0.6, 0), (0.5, 0), (1, 1.0)])
def test_small_or_blurred_text_is_read_or_else_not_taken_for_absent(scale, blur):
    lines = {"Error: disk full": "Error", "Payment failed today": "failed", "Total 1058.30": "1058.30"}
    image = picture({line: (20, 12 + 34 * n) for n, line in enumerate(lines)}, scale=scale)
    look = observe_pixels(pixels(image.filter(ImageFilter.GaussianBlur(blur))), new_builder())
    assert all(showing(look.scene, word) or look.legibility.why_maybe_there(word) for word in lines.values())
    if (scale, blur) == (1, 0):
        assert not any(map(look.legibility.why_maybe_there, ("Warning", "Errors", "1058.80", "Payment due")))


def test_a_spinners_frames_are_no_change_but_a_counter_in_its_place_is():
    ids, spot = Identities(), [Box(0, 0, 90, 60)]
    still = element("button", "Count", 200, 200)
    before, stray, counter = (
        scene_of(still, *drawn, ids=ids) for drawn in ((), [caption("l{ )", 10, 10)], [caption("00:01", 10, 30)])
    )
    assert diff(before, stray) and diff(before, stray, spot) == diff(stray, before, spot) == []
    assert diff(before, counter, spot) == diff(before, counter) != []


@pytest.mark.parametrize("shift", [1, 57, -120])
def test_a_scroll_is_measured_between_bars_that_stand_still(shift):
    page = pixels(picture({f"Row {n * 37} of the list": (20, 24 * n) for n in range(30)}, size=(320, 720)))
    bar = np.full((40, 320, 3), 90, np.uint8)
    before, after = (
        Frame(np.vstack([bar, page[top : top + 300], bar]), Box(5, 7, 320, 380)) for top in (200, 200 + shift)
    )
    found = measure_shift(before, after, before.box, range(-300, 300))
    assert (found.pixels, found.view.top, found.view.bottom) == (shift, 47, 347)


def test_the_wheel_goes_where_no_control_will_pass_under_it():
    region, controls = Box(0, 0, 400, 300), [Box(100, top, 300, 30) for top in range(0, 300, 40)]
    (x, y), clear = clear_lane(region, controls, (200, 150), 200, False, None)
    assert x < 100 and y + 200 < 300 and clear == 200
    wide = [box._replace(left=0, width=400) for box in controls]
    point, clear = clear_lane(region, wide, (200, 140), 200, False, None)
    assert clear < 10 and not any(box.contains(point) for box in wide)
    assert clear_lane(region, [region], (200, 150), 200, False, None) is None
