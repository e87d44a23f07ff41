"""The shape of a drag."""

import pytest

from mio_cua.desktop.common.gestures import corners_of


@pytest.mark.parametrize(
    ("path", "corners"),
    [
        ([(5, 5)], set()),
        ([(0, 0), (1, 0), (2, 1), (3, 1), (4, 2)], set()),  # a straight line, rounded to pixels
        ([(0, 0), (15, 25), (30, 50), (55, 25), (80, 0)], {2}),
        ([(0, 0), (50, 0), (100, 0), (60, 0)], {2}),
        ([(0, 0), (40, 0), (40, 20), (40, 40), (0, 40), (0, 0)], {1, 3, 4}),
    ],
)
def test_the_corners_are_the_points_that_a_path_cannot_do_without(path, corners):
    assert corners_of(path) == corners
