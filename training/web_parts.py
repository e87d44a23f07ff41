"""Small parts that pages and programs often have, and that the toolkits' plain widgets don't show."""

import random
import string
from html import escape
from random import choice, randint

from training import phrases
from training.layouts import Designer, chance

_COLOURS = ["#d9534f", "#f0ad4e", "#28a745", "#337ab7", "#6c757d", "#222", "#8e44ad", "#17a2b8"]
_LINE = "1px solid #8887"


def badge(design: Designer) -> str:
    text = choice([str(randint(0, 9)), str(randint(10, 199)), f"{randint(0, 100)}%", design.say(0)])
    colour = choice(_COLOURS)
    paint = choice([f"background:{colour};color:#fff"] * 3 + [f"background:#8883;color:{colour}"])
    shape = f"border-radius:{choice([2, 4, 20])}px;padding:{randint(1, 3)}px {randint(5, 9)}px"
    font = f"font-size:max(10px,{random.uniform(0.75, 0.95):.2f}em);font-weight:{choice([400, 700])};line-height:1.25"
    return f'<span style="display:inline-block;{paint};{shape};{font}">{escape(text)}</span>'


def meter() -> str:
    track = f"height:{randint(4, 12)}px;width:{randint(60, 160)}px;background:#8883;border-radius:{choice([0, 6])}px"
    filled = f"height:100%;width:{randint(5, 95)}%;background:{choice(_COLOURS)}"
    return f'<div style="{track}"><div style="{filled}"></div></div>'


def pager(design: Designer) -> str:
    first, ends = choice([1, 1, randint(2, 30)]), choice(["«»", "<>", (design.say(0), design.say(0)), ("", "")])
    texts = [ends[0], *map(str, range(first, first + randint(2, 7))), ends[1]]
    texts = [design.say(0) for _ in range(randint(2, 4))] if chance(0.3) else texts
    framed, pad = chance(0.65), f"padding:{randint(3, 7)}px {randint(8, 14)}px"
    style = f"{pad};border:{_LINE};margin-left:{choice([-1, -1, 4])}px;background:#8881" if framed else pad
    marks = "data-frame=button data-text=button" if framed else "data-text=link"
    keys = "".join(f'<span {marks} style="{style}">{escape(text)}</span>' for text in texts if text)
    return f'<div class=across style="gap:0">{keys}</div>'


def sheet() -> str:
    across, filled, width = randint(4, 14), choice([0.02, 0.15, 0.5]), randint(55, 95)
    cell = f"border:1px solid #8885;padding:0 3px;height:{randint(17, 24)}px;overflow:hidden;line-height:1.2"
    head = f"{cell};background:#8883;text-align:center;font-weight:400"

    def content() -> str:
        value = choice([str(randint(0, 9)), str(randint(10, 999)), f"{randint(0, 9999) / 100}", phrases.word()[:7]])
        return f'<td style="{cell};text-align:{"left" if value.isalpha() else "right"}">{value * chance(filled)}'

    letters = "".join(
        f'<th data-text=header style="{head};width:{width}px">{c}' for c in string.ascii_uppercase[:across]
    )
    first = choice([1, 1, 1, randint(2, 200)])
    rows = "".join(
        f'<tr><td data-text=header style="{head}">{number}{"".join(content() for _ in range(across))}'
        for number in range(first, first + randint(6, 30))
    )
    style = f"table-layout:fixed;width:{40 + across * width}px;font-size:13px"
    table = f'<table style="{style}"><tr><th style="{head};width:40px">{letters}{rows}</table>'
    return f'<div class="view scrolls">{table}</div>'


def display() -> str:
    number = choice([str(randint(0, 9)), str(randint(0, 9)), phrases.DATA[1](), phrases.DATA[2]()])
    style = (
        f"font-size:{randint(22, 56)}px;font-weight:{choice([300, 400, 700])};text-align:{choice(['right', 'left'])}"
    )
    return f'<div style="{style};padding:6px 12px;max-width:420px">{escape(number)}</div>'


def caption_buttons() -> str:
    pen = f'fill="none" stroke="currentColor" stroke-width="{choice([1, 1, 1.5, 2])}"'
    shapes = [f"M1 {choice([6.5, 10.5])}h10", choice(["M1.5 1.5h9v9h-9z", "M1.5 3.5h7v7h-7zM3.5 3v-1.5h7v7h-2"])]
    margin = randint(8, 17)
    return "".join(
        f'<svg data-mark=button width=12 height=12 style="margin:8px {margin}px"><path d="{shape}" {pen}/></svg>'
        for shape in (*shapes, "M1 1l10 10M11 1l-10 10")
    )


def selected(text: str) -> str:
    paint = choice(["background:#3584e4;color:#fff", "background:#0078d7;color:#fff", "background:#8ab4f888"])
    return f'<span style="{paint}">{text}</span>'
