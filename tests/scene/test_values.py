"""A harmless format against a changed value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mio_cua.scene.values import Similarity, compare, compare_reading, find_insertion, has_completion, uncorrected

CHANGED, UNSURE, FORMATTED = Similarity.CHANGED, Similarity.UNSURE, Similarity.FORMATTED


@pytest.mark.parametrize(
    ("typed", "held", "likeness"),
    [
        ("12,50", "1250", CHANGED),
        ("-5", "5", CHANGED),
        ("25", "0.25", CHANGED),
        ("125", "1.25", CHANGED),
        ("2.5", "3", CHANGED),
        ("007", "7", CHANGED),
        ("York", "Yorktown", CHANGED),
        ("O'Brien", "OBrien", CHANGED),
        ("Ann Lee", "AnnLee", CHANGED),
        ("Zoë", "Zo", CHANGED),
        ("-5551234567", "(555) 123-4567", CHANGED),
        ("2027-03-14", "2027-03-31", CHANGED),
        ("1250", "1.250", UNSURE),
        ("2 cm", "0.79 in", UNSURE),
        ("2027-03-04", "04/03/2027", UNSURE),
        ("5551234567", "+1 555 123 4567", UNSURE),
        ("5551234567", "(555) 123-4567", FORMATTED),
        ("555-123-4567", "(555) 123 4567", FORMATTED),
        ("de89370400440532", "DE89 3704 0044 0532", FORMATTED),
        ("03142027", "03/14/2027", FORMATTED),
        ("6*7", "6×7", FORMATTED),
        ("12,50", "12.5", FORMATTED),
        ("1250", "$1,250.00", FORMATTED),
        ("1250.5", "1.250,50 €", FORMATTED),
        ("25", "25 %", FORMATTED),
        ("3", "03", FORMATTED),
        ("9:30", "09:30", FORMATTED),
        ("abc ", "ABC", FORMATTED),
    ],
)
def test_compare(typed, held, likeness):
    assert compare(typed, held) == likeness


AMOUNTS = st.decimals(-(10**7), 10**7, places=2)


@given(AMOUNTS, AMOUNTS, st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} kg"]))
def test_an_amount_passes_in_any_format_and_no_other_amount_does(typed, held, form):
    assert compare(str(typed), form.format(typed)) >= FORMATTED
    assert (compare(str(typed), form.format(held)) >= FORMATTED) == (typed == held)


@pytest.mark.parametrize(("typed", "read"), [("Bill", "BiII"), ("25", "251"), ("Jürgen", "Jurgen")])
def test_a_misreading_is_no_change(typed, read):
    assert compare_reading(typed, read) == UNSURE


def test_lost_digits_are_no_misreading():
    assert compare_reading("555123456789", "(555) 1234567") == CHANGED


TEXTS = st.text("ab \n", max_size=8)


@given(TEXTS, TEXTS, TEXTS, TEXTS.filter(bool))
def test_text_is_found_at_any_caret_and_over_any_selection(before, selected, after, text):
    found = find_insertion(before + selected + after, new := before + text + after, text)
    assert (new[found.start : found.end], found.extra) == (text, "")
    assert find_insertion(before, before + text + "Z", text).extra.endswith("Z")
    assert not find_insertion(before, before + text, text + "Z")


@pytest.mark.parametrize(
    ("old", "new", "text", "is_completed"),
    [
        ("", "Yorktown", "York", True),
        ("Rome", "Yorktown", "York", True),
        ("f x", "f() x", "(", True),
        ("1. a 1. b", "1. xa 2. b", "x", False),
    ],
)
def test_only_added_text_is_a_completion(old, new, text, is_completed):
    assert has_completion(old, new, text) == is_completed


@pytest.mark.parametrize(
    ("old", "new", "text", "wanted"),
    [
        ("", "The cat ©", "teh cat (c)", "teh cat (c)"),
        ("See teh", "See the cat", " cat", "See teh cat"),
        ("A. Z.", "A. ½ Z.", "1/2 ", "A. 1/2 Z."),
        ("A old Z", "A The cat Z", "teh cat", "A teh cat Z"),
        ("It is ", "It is i’m in", "i'm in", "It is i'm in"),
        ("a a", "a a A ©", " a (c)", "a a a (c)"),
        ("", "This is", "This is cut short", None),
        ("x", "x" + "a chat's whole log " * 9, "hello there", None),
    ],
)
def test_an_autocorrection_is_undone_and_the_rest_is_kept(old, new, text, wanted):
    assert uncorrected(old, new, text) == wanted
