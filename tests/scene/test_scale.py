"""A window on a scaled display gives the scene that it gives at 100%."""

from dataclasses import replace

import pytest
from support.scenes import MAIN, caption, element, scene_of, shape

from mio_cua.scene.geometry import Box
from mio_cua.scene.surfaces import title_bar_height

FORM = (
    *(caption("Name", 10, 15, 40), shape("field", 290, 10, 200, 26)),
    *(caption("Town", 22, 50, 40), shape("field", 10, 80, 200, 26), caption("Leeds", 16, 86)),
    *(caption("Notes", 10, 136, 40), shape("textarea", 80, 120, 200, 90)),
    *(shape("icon", 10, 230, name="home"), caption("Start", 48, 231)),
    *(caption(name, 10 + 3 * n, 300 + 28 * n) for n, name in enumerate(("Red", "Green", "Blue"))),
    *(caption("File", 300, 450, kind="header"), caption("Size", 400, 450, kind="header")),
    *(caption("a.txt", 300, 475), caption("2 kB", 400, 475)),
)
TREE = (element("text", "Name", 10, 12, 40), element("field", "", 290, 12))


def structure(parts, zoom, scale):
    def zoomed(thing):
        return replace(thing, box=Box(*(zoom * number for number in thing.box)))

    scene = scene_of(*map(zoomed, parts), surfaces=[replace(zoomed(MAIN), scale=scale)])
    return [(node.role, node.text, node.label, node.row, node.region) for node in scene.nodes]


@pytest.mark.parametrize(("parts", "labels"), [(FORM, {"Name", "Town", "Notes"}), (TREE, {"Name"})])
def test_labels_rows_and_regions_at_200_percent_are_those_at_100(parts, labels):
    plain = structure(parts, zoom=1, scale=1)
    assert {label for _, _, label, _, _ in plain if label} == labels
    assert structure(parts, zoom=2, scale=2) == plain
    assert structure(parts, zoom=2, scale=1) != plain


def test_the_form_has_regions_to_compare():
    assert {region for *_, region in structure(FORM, zoom=2, scale=2)} == {"", "list", "table"}


def test_the_title_bar_grows_with_the_scale():
    assert [title_bar_height(replace(MAIN, scale=scale)) for scale in (1, 1.5)] == [48, 72]
