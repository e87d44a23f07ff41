"""`near` in a column of entries that each take several rows."""

import random

import pytest
from support.scenes import element, scene_of

from mio_cua.core.errors import ActionError
from mio_cua.scene.targets import Query, find


def cards(order, count, inner, outer, title_role, button_left=10):
    """Return the elements, and the top of each card's button."""
    parts, buttons, top = [], [], 10
    for number in range(count):
        for kind in order:
            if kind == "button":
                buttons.append(top)
                parts.append(element("button", "Delete", button_left, top))
            else:
                parts.append(element(title_role if kind == "title" else "text", f"{kind} {number}", 10, top))
            top = parts[-1].box.bottom + inner
        top += outer - inner
    return parts, buttons


def test_the_button_is_that_of_the_same_card_or_none():
    chance, hits = random.Random(3), 0
    for _ in range(300):
        order = chance.choice([("title", "body", "button"), ("title", "button"), ("button", "title", "body")])
        inner, extra, count = chance.randint(4, 15), chance.choice([0, 12, 20]), chance.randint(2, 5)
        role = "text" if order[0] == "button" else chance.choice(["heading", "text"])
        parts, buttons = cards(order, count, inner, inner + extra, role, chance.choice([10, 300]))
        number = chance.randrange(count)
        try:
            found = find(scene_of(*parts), Query("Delete", near=f"title {number}"), "click")
        except ActionError:
            assert not extra, (order, inner, role, number)
        else:
            assert found.box.top == buttons[number], (order, inner, extra, role, count, number)
            hits += 1
    assert hits > 200


def test_a_card_whose_button_is_out_of_view_does_not_get_the_one_before():
    parts, _ = cards(("title", "body", "button"), 2, 15, 35, "heading")
    with pytest.raises(ActionError):
        find(scene_of(*parts[:-1]), Query("Delete", near="title 1"), "click")
