"""What the detector alone gets wrong: small close print, links within a line, swatches and bold digits."""

import pytest
from PIL import Image, ImageDraw, ImageFont
from support.pictures import new_builder, seen, texts

LINES = ["Orders placed before noon", "leave the depot that same", "evening, and arrive within", "three working days."]


def font(size):
    return ImageFont.truetype("DejaVuSans.ttf", size)


def paragraph(lines):
    image = Image.new("RGB", (320, 128), "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 30 + 11 * number), line, "black", font(10))
    return image


def test_close_lines_of_small_print_are_read_one_by_one():
    builder, edited = new_builder(), [*LINES[:3], "seven working days."]
    assert texts(paragraph(LINES), builder) == LINES
    assert texts(paragraph(edited), builder) == edited


def test_so_are_those_of_a_whole_page():
    image = Image.new("RGB", (1000, 700), "white")
    for row in range(60):
        ImageDraw.Draw(image).text((20, 10 + 11 * row), f"Row {row}: {' '.join(LINES)} {LINES[0]}", "black", font(10))
    assert [text.partition(":")[0] for text in texts(image) if text.startswith("Row")] == [
        f"Row {n}" for n in range(60)
    ]


def sentence(*pieces, paper="white"):
    image, left = Image.new("RGB", (420, 64), paper), 12
    for text, colour, underlined in pieces:
        right = left + font(15).getlength(text)
        ImageDraw.Draw(image).text((left, 20), text, colour, font(15))
        if underlined:
            ImageDraw.Draw(image).line((left, 36, right - 1, 36), colour)
        left = right + font(15).getlength(" ")
    return [(node.role, node.text) for node in seen(image)]


@pytest.mark.parametrize(("paper", "ink", "link"), [("white", "black", "#00e"), ("#222", "#ddd", "#6af")])
def test_each_link_in_a_line_is_a_node(paper, ink, link):
    pieces = ("Read the", ink, False), ("terms of sale", link, True), ("first", link, True), ("and then", ink, False)
    assert sentence(*pieces, paper=paper) == [("link" if lined else "text", text) for text, _, lined in pieces]


@pytest.mark.parametrize("line", ["Stock is down 3.2 % now !", "2.1.1. Levels 1 and 2"])
def test_a_coloured_full_stop_or_a_digits_foot_is_no_underline(line):
    assert " ".join(text for _, text in sentence((line, "#03c", False))) == line


@pytest.mark.parametrize("side", [12, 50])
def test_swatches_are_named_by_their_colour(side):
    image, colours = Image.new("RGB", (420, 128), "white"), {"red": "#e33", "green": "#beb", "blue": "#228"}
    for number, colour in enumerate(colours.values()):
        ImageDraw.Draw(image).rectangle((40 + 120 * number, 40, 40 + 120 * number + side, 40 + side), colour)
    assert [(node.text, node.states) for node in seen(image)] == [(name, {"icon"}) for name in colours]


@pytest.mark.parametrize("number", ["42", "83", "11", "640", "666", "8.8"])
@pytest.mark.parametrize("window", ["#f5f4f2", "#353535"])
def test_a_few_large_bold_digits_are_one_number(number, window):
    image = Image.new("RGB", (330, 96), window)
    (pen := ImageDraw.Draw(image)).rectangle((6, 20, 324, 74), "white", "#ccc")
    pen.text((314, 47), number, "black", ImageFont.truetype("DejaVuSans-Bold.ttf", 35), anchor="rm")
    assert [node.value or node.text for node in seen(image)] == [number]
