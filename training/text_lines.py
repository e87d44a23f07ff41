"""Draws lines of text as toolkits do, and cuts them out as the product does."""

import pickle
import random
import string
import unicodedata
from random import choice, randint

import cairo
import cv2
import gi
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.vision import ink
from mio_cua.vision.quick_reader import ALPHABET, FOREIGN, MARGIN, as_input, zoom_of
from training import phrases
from training.layouts import chance
from training.sources import WORK, use_fetched
from training.typefaces import interface_font, page_font

use_fetched(None)
gi.require_versions({"Pango": "1.0", "PangoCairo": "1.0"})
from gi.repository import Pango, PangoCairo  # noqa: E402

FILE = WORK / "lines.pickle"
_LINES, _LINES_A_FONT = 400_000, 110
_LOOK_ALIKES = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "•": "·"}
)
_OTHER_LANGUAGES = ["zh_CN"] * 9 + [
    "zh_TW",
    "ja",
    "ko",
    "ru",
    "ru",
    "el",
    "fr",
    "fr",
    "de",
    "de",
    "es",
    "pl",
    "tr",
    "vi",
]
_SIGNS = "".join(ALPHABET[3:]) + "−–—’“”…•"
_WIDTH, _LEFT, _TOP = 900, 14, 30


def _text() -> str:
    makers = [lambda: phrases.phrase(choice([0, 0, 1, 1, 2, 3]))] * 9 + [phrases.datum] * 7 + [phrases.key] * 2
    makers += [lambda: phrases.phrase(choice([0, 0, 1]), choice(_OTHER_LANGUAGES))] * 3
    makers += [
        lambda: "".join(random.choices(choice([_SIGNS, string.ascii_letters + string.digits]), k=randint(1, 9)))
    ] * 2
    makers += [
        lambda: f"{choice([phrases.word, phrases.datum])()}{choice([' ', ': ', ', ', ' - ', ' / '])}{phrases.datum()}"
    ]
    makers += [lambda: choice([choice(string.ascii_letters), choice("一二三工人口了是否x²←→↑↓✓∑∞≈≠≤≥µ™®§")])]
    text = choice(makers)()
    start = randint(0, max(0, len(text) - 26))
    text = text[start : start + 26].strip()
    return choice([text] * 20 + [text.upper(), text.title(), text + "…", text + ":"])


def spelled(text: str) -> str:
    plain = text.translate(_LOOK_ALIKES)
    return "".join(char if char in ALPHABET else FOREIGN for char in plain)


def _placed(layout: Pango.Layout, text: str) -> list[tuple[str, float, float]]:
    """Each character as the reader spells it, with its middle and its width."""
    placed = []
    for count, char in enumerate(text):
        cell, letters = layout.index_to_pos(len(text[:count].encode())), spelled(char)
        width = cell.width / Pango.SCALE / len(letters)
        placed += [(letter, cell.x / Pango.SCALE + (n + 0.5) * width, width) for n, letter in enumerate(letters)]
    return placed


def _layout() -> Pango.Layout:
    options = cairo.FontOptions()
    smoothing = choice([cairo.ANTIALIAS_GRAY] * 7 + [cairo.ANTIALIAS_SUBPIXEL] * 6 + [cairo.ANTIALIAS_NONE])
    hinting = choice([cairo.HINT_STYLE_SLIGHT] * 2 + [cairo.HINT_STYLE_FULL, cairo.HINT_STYLE_NONE])
    options.set_antialias(smoothing)
    options.set_hint_style(cairo.HINT_STYLE_FULL if smoothing == cairo.ANTIALIAS_NONE else hinting)
    options.set_hint_metrics(cairo.HINT_METRICS_ON if (whole := chance(0.6)) else cairo.HINT_METRICS_OFF)
    context = PangoCairo.FontMap.get_default().create_context()
    PangoCairo.context_set_font_options(context, options)
    context.set_round_glyph_positions(whole or smoothing == cairo.ANTIALIAS_NONE)
    size = choice([10, 11, 11, 12, 12, 12, 13, 13, 13.33, 13.33, 14, 14, 14.67, 15, 16, 16, 17, 18, 20, 22, 24, 28, 36])
    face = choice([""] * 14 + ["Bold"] * 3 + ["Italic", "Medium", "Light", "Semi-Bold"])
    layout = Pango.Layout(context)
    layout.set_font_description(Pango.FontDescription(f"{choice([interface_font, page_font])()}, {face} {size}px"))
    return layout


def _draw(layout: Pango.Layout) -> tuple[np.ndarray, str, np.ndarray] | None:
    """The reader's input, its text, and each character's middle and width in it."""
    text = " ".join(unicodedata.normalize("NFC", _text()).split())
    layout.set_text(text)
    marks = Pango.AttrList()
    if chance(0.14) and len(text) > 1:  # a link, or a mnemonic
        underline = Pango.attr_underline_new(Pango.Underline.SINGLE)
        if chance(0.6) and text.isascii() and text[first := choice([0, randint(0, len(text) - 1)])].isalpha():
            underline.start_index, underline.end_index = first, first + 1
        marks.insert(underline)
    if chance(0.06):
        marks.insert(Pango.attr_letter_spacing_new(randint(-300, 1100)))
    layout.set_attributes(marks)
    drawn, line = (Box(r.x + _LEFT, r.y + _TOP, r.width, r.height) for r in layout.get_pixel_extents())
    if layout.get_unknown_glyphs_count() or not drawn.area or line.right > _WIDTH - 20:
        return None
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, line.right + 20, line.bottom + 20)
    pen = cairo.Context(surface)
    pen.set_source_rgb(1, 1, 1)
    pen.move_to(start := _LEFT + random.random() * (not layout.get_context().get_round_glyph_positions()), _TOP)
    PangoCairo.show_layout(pen, layout)
    image = np.frombuffer(surface.get_data(), np.uint8).reshape(surface.get_height(), -1, 4)[:, :, :3].copy()
    if chance(0.08):  # a caret, which is not to be read
        left = choice([line.right, line.right, line.right - 1, line.left - 1])
        image[line.top + choice([0, 0, 1]) : line.bottom, left : left + 1 + (line.height > 26)] = 255
        drawn = Box.around([drawn, Box(left, drawn.top, 1, 1)]) if chance(0.5) else drawn
    if chance(0.1):  # a border or the next line
        for _ in range(randint(1, 6)):
            y = choice([drawn.top - randint(2, 5), drawn.bottom + randint(1, 4)])
            x = randint(0, drawn.right)
            image[y, x : x + choice([2, 4, 900])] = randint(60, 255)
    rough = drawn.grown(max(0, 8 - drawn.width) // 2, max(0, 8 - drawn.height) // 2)
    rough = Box.from_edges(*(edge + randint(-1, 1) for edge in (*rough.corner, rough.right, rough.bottom)))
    image = _worn(image)
    if not (box := ink.fit(image, rough)):
        return None
    placed, crop = _placed(layout, text), ink.cut_out(image, box)
    places = np.array([(start + middle - box.left + 1, width) for _, middle, width in placed]) * zoom_of(crop)
    return as_input(crop), "".join(letter for letter, *_ in placed), (places + np.array((MARGIN, 0))).astype(np.float32)


def _worn(image: np.ndarray) -> np.ndarray:
    """Other renderers' weights of stroke, themes' colours, and pictures that were scaled or compressed."""
    paper, colour = choice([(randint(215, 255), randint(0, 150)), (randint(10, 100), randint(170, 255))])
    curve = np.linspace(0, 1, 256) ** choice([1, 1, random.uniform(0.6, 1.6)])
    image = cv2.LUT(image, (paper + (colour - paper) * curve).astype(np.uint8))
    if chance(0.08):
        image = cv2.GaussianBlur(image, (3, 3), random.uniform(0.35, 0.65))
    if chance(0.04):
        image = cv2.imdecode(
            cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, randint(55, 90)])[1], cv2.IMREAD_COLOR
        )
    if chance(0.15):
        image = cv2.add(
            image,
            np.broadcast_to(
                np.linspace(0, randint(5, 25), len(image), dtype=np.uint8)[:, None, None], image.shape
            ).copy(),
        )
    return image


if __name__ == "__main__":
    random.seed(0)
    layouts = (_layout() for _ in range(_LINES // _LINES_A_FONT))
    FILE.write_bytes(
        pickle.dumps([line for layout in layouts for _ in range(_LINES_A_FONT) if (line := _draw(layout))])
    )
