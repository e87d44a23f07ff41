"""Random windows, as trees of widgets that each toolkit then draws in its own way."""

import random
from dataclasses import dataclass, field
from functools import cache
from random import choice, randint

from training import phrases
from training.icons import Icon, all_icons


@dataclass
class Widget:
    kind: str
    text: str = ""
    children: list["Widget"] = field(default_factory=list)
    icon: Icon | None = None
    size: int = 16  # of the icon
    on: bool = False  # ticked, selected, bold or suggested
    flat: bool = False
    disabled: bool = False
    grows: bool = False
    rows: list[list["Widget"]] = field(default_factory=list)


def chance(share: float) -> bool:
    return random.random() < share


@cache
def _icons(one_colour: bool, named: bool) -> list[Icon]:
    return [icon for icon in all_icons() if icon.one_colour == one_colour and bool(icon.name) == named]


class Designer:
    """Makes one window. Its language and its look of icons hold throughout, as they do in real ones."""

    def __init__(self) -> None:
        self.language = "zh_CN" if chance(0.22) else "en"
        self._one_colour = chance(0.7)

    def say(self, *sizes: int) -> str:
        return phrases.phrase(choice(sizes), self.language if chance(0.93) else "en")

    def icon(self) -> Icon:
        return choice(_icons(self._one_colour == chance(0.9), chance(0.8)))

    def _maybe_icon(self, share: float) -> Icon | None:
        return self.icon() if chance(share) else None

    def button(self) -> Widget:
        text = phrases.key() if chance(0.08) else self.say(0, 0, 1)
        return Widget("button", text, icon=self._maybe_icon(0.25), on=chance(0.15), disabled=chance(0.08))

    def tool(self, size: int = 16, flat: bool = True) -> Widget:
        return Widget("button", icon=self.icon(), size=size, flat=flat, disabled=chance(0.12))

    def entry(self) -> Widget:
        kind = choice(["field"] * 5 + ["hinted"] * 2 + ["password", "spin", "spin", "editable"] + ["combo"] * 4)
        text = choice([self.say(0, 1), phrases.datum()])
        text = str(randint(0, choice([9, 999]))) if kind == "spin" else text * (kind != "field" or chance(0.45))
        icon = self._maybe_icon(0.2) if kind in ("field", "hinted") else None
        return Widget(kind, text, icon=icon, grows=chance(0.6), disabled=chance(0.06))

    def tick(self, kind: str = "") -> Widget:
        kind = kind or choice(["checkbox", "checkbox", "radio", "switch"])
        return Widget(kind, self.say(0, 1, 2) * (kind != "switch"), on=chance(0.45), disabled=chance(0.08))

    def label(self, *sizes: int) -> Widget:
        return Widget("label", self.say(*sizes), on=chance(0.15), disabled=chance(0.08))

    def control(self) -> Widget:
        makers = [self.entry] * 9 + [self.tick, self.tick, self.button, lambda: Widget("label", phrases.datum())]
        makers += [lambda: Widget("slider", grows=True), lambda: Widget("link", self.say(1, 2))]
        makers += [
            lambda: Widget(choice(["progress", "textarea", "textarea"]), self.prose(2) * chance(0.4), grows=True)
        ]
        first = choice(makers)()
        more = [choice([self.button, self.tool, lambda: self.tool(flat=False), self.entry, lambda: self.label(0)])()]
        return Widget("row", children=[first, *more * chance(0.25)], grows=True)

    def prose(self, most: int) -> str:
        lines = [choice([self.say(1, 2, 3), phrases.datum(), ""]) for _ in range(randint(1, most))]
        return "\n".join(" " * choice([0, 0, 0, 4]) + line for line in lines)

    def form(self) -> Widget:
        colon = choice(["", ":"])
        rows = [[Widget("label", self.say(0, 1).rstrip(":：") + colon), self.control()] for _ in range(randint(2, 6))]
        return Widget("form", rows=rows)

    def options(self) -> Widget:
        kind = choice(["checkbox", "radio"])
        return Widget(choice(["column", "column", "row"]), children=[self.tick(kind) for _ in range(randint(2, 4))])

    def buttons(self) -> Widget:
        buttons = [self.button() for _ in range(randint(1, 4))]
        buttons.insert(randint(0, len(buttons)), Widget("space"))
        return Widget("row", children=buttons)

    def keypad(self) -> Widget:
        across = randint(3, 7)
        rows = [[Widget("button", phrases.key(), on=chance(0.04)) for _ in range(across)] for _ in range(randint(3, 6))]
        return Widget("column", children=[Widget("field", phrases.DATA[1](), on=True), Widget("keypad", rows=rows)])

    def table(self) -> Widget:
        makers = [choice([*phrases.DATA, *[lambda: self.say(0, 1)] * 8]) for _ in range(randint(2, 6))]
        icons, ticks, gaps = chance(0.4), chance(0.25), choice([0, 0, 0.2, 0.85])
        rows = [[Widget("label", make() * (not chance(gaps))) for make in makers] for _ in range(randint(2, 22))]
        for row in rows:
            row[0] = Widget("checkbox" if ticks else "label", row[0].text, icon=self._maybe_icon(icons), on=chance(0.4))
        return Widget("table", children=[Widget("label", self.say(0)) for _ in makers], rows=rows, grows=True)

    def items(self) -> Widget:
        share, size = choice([0, 1, 1]), choice([16, 16, 22, 24])
        items = [
            Widget("label", self.say(0, 1), icon=self._maybe_icon(share), size=size) for _ in range(randint(3, 22))
        ]
        return Widget(choice(["list", "list", "tree"]), children=items, grows=True)

    def tiles(self) -> Widget:
        size = choice([32, 48, 48, 64])
        names = [choice([self.say(0, 1), phrases.DATA[7]()]) for _ in range(randint(3, 18))]
        return Widget(
            "tiles", children=[Widget("label", name, icon=self.icon(), size=size) for name in names], grows=True
        )

    def toolbar(self) -> Widget:
        size, flat, captions = choice([16, 16, 20, 24, 24, 32]), chance(0.75), choice([0, 0, 0.2, 1])
        tools = []
        for _ in range(randint(4, 20)):
            tool = self.tool(size, flat)
            tool.text = self.say(0) * chance(captions)
            tools.append(choice([tool] * 12 + [Widget("separator"), Widget("separator"), self.entry()]))
        return Widget("toolbar", children=tools, on=chance(0.4))

    def tabs(self, page: Widget) -> Widget:
        share = choice([0, 0, 0, 1])
        tabs = [Widget("label", self.say(0, 0, 1), icon=self._maybe_icon(share)) for _ in range(randint(1, 6))]
        return Widget("tabs", children=tabs, rows=[[page]], on=chance(0.3), grows=True)

    def settings(self) -> Widget:
        makers = [
            self.form,
            self.form,
            self.options,
            self.options,
            self.buttons,
            self.buttons,
            lambda: self.label(2, 3),
        ]
        parts = [choice(makers)() for _ in range(randint(2, 5))]
        boxed = [Widget("group", self.say(0, 1), [part]) if chance(0.3) else part for part in parts]
        return Widget("column", children=boxed, grows=True)

    def content(self) -> Widget:
        makers = [self.settings] * 7 + [self.table] * 3 + [self.tiles, self.keypad, self.keypad, self.items]
        page = choice([*makers, lambda: Widget("editor", self.prose(25), grows=True)])()
        return self.tabs(page) if chance(0.35) else page

    def window(self) -> Widget:
        menus = Widget("menubar", children=[Widget("label", self.say(0)) for _ in range(randint(3, 8))])
        status = Widget("row", children=[self.label(1, 2), Widget("space"), Widget("label", phrases.datum())])
        panes = [*[self.items()] * chance(0.4), *(self.content() for _ in range(choice([1, 2, 2])))]
        parts = [*[menus] * chance(0.65), *(self.toolbar() for _ in range(choice([0, 1, 1, 2])))]
        parts += [Widget("panes", children=panes, grows=True), *[choice([status, self.buttons()])] * chance(0.7)]
        return Widget("window", children=parts)

    def menu(self) -> Widget:
        share, keys = choice([0, 0.7]), choice([0, 0.6])
        items = [
            Widget(
                "label", self.say(0, 1), [Widget("label", phrases.DATA[12]())] * chance(keys), self._maybe_icon(share)
            )
            for _ in range(randint(3, 12))
        ]
        return Widget(
            "menu", children=[choice([item] * 6 + [Widget("separator"), self.tick("checkbox")]) for item in items]
        )
