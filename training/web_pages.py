"""Random windows and web pages as HTML, marked for web_labels.js."""

import base64
import random
from html import escape
from itertools import count
from random import choice, randint

import cv2
import numpy as np

from training import phrases, web_parts
from training.layouts import Designer, Widget, chance
from training.web_styles import Look

_FAMILY = {"window": "column", "row": "column", "panes": "column", "hinted": "field", "password": "field"}
_FAMILY |= {"spin": "field", "editable": "combo", "radio": "checkbox", "tree": "list"}


def _url(image: np.ndarray) -> str:
    return "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", image)[1]).decode()


class Page:
    def __init__(self, scale: float) -> None:
        self._scale, self._design, self._ids = scale, Designer(), count()
        self._look = Look(desktop=chance(0.3))

    def html(self) -> str:
        design = self._design
        body = self._build(design.window()) if self._look.desktop or chance(0.25) else self._site()
        if chance(0.4):
            body = f'<div class="down window" style="height:100%">{self._chrome()}<div class=grows>{body}</div></div>'
        place = f"left:{randint(0, 45)}%;top:{randint(3, 35)}%"
        dialog = (
            f"<b>{escape(design.say(1))}</b>{self._all([choice([design.form(), design.label(2)]), design.buttons()])}"
        )
        shadow = ";box-shadow:0 0 0 3000px #0006" * chance(0.6)
        lids = [
            f'<div data-lid class="lid down" style="{place};max-width:520px{shadow}">{dialog}</div>',
            f'<div data-lid class="lid down list" style="{place};padding:3px">{self._menu(design.menu())}</div>',
        ]
        # The browser's own focus ring, on many controls at once so that it is seen often enough.
        ring = "outline:auto 1px -webkit-focus-ring-color"
        rings = f":nth-child(3n)>input,:nth-child(2n)>*>[data-mark]:not(i),:nth-child(3n)>select{{{ring}}}"
        body += f"<style>{rings}[data-mark]{{outline-offset:2px}}</style>" * chance(0.4)
        return f"<!doctype html><meta charset=utf-8>{self._look.head()}<body>{body}{choice(lids) * chance(0.2)}"

    def _chrome(self) -> str:
        """A title bar that the program draws itself, and perhaps an address bar."""
        design = self._design
        title = choice([self._say(1, 2), self._tab_strip(design.tabs(Widget("space")))])
        bar = f'<div class="across bar">{title}<span style="flex:1"></span>{web_parts.caption_buttons()}</div>'
        before, after = (self._all([design.tool(choice([16, 20])) for _ in range(randint(1, 4))]) for _ in range(2))
        address = self._wide_field(Widget("field", phrases.DATA[9](), icon=design.icon()))
        return bar + f'<div class="across bar toolbar" style="padding:5px">{before}{address}{after}</div>' * chance(0.7)

    def _wide_field(self, spec: Widget) -> str:
        words = choice([escape] * 3 + [lambda text: web_parts.selected(escape(text))])(spec.text)
        words = f"<span data-text=hint class=dim>{escape(spec.text)}</span>" if spec.kind == "hinted" else words
        well = choice(["background:#8882", "border:1px solid #8887", "border:1px solid #8884", "border:2px solid #48e"])
        style = f"{well};border-radius:{choice([0, 4, 6, 30])}px;padding:0 10px;height:{randint(26, 44)}px"
        closer = self._icon(self._design.tool(), "button") * chance(0.4)
        face = f'{self._icon(spec)}<span style="flex:1">{words}</span>{closer}'
        return f'<div data-frame=field class="across grows" style="{style};overflow:hidden">{face}</div>'

    def _plain_form(self) -> str:
        """Labels and controls in running lines, as a page with no layout has them."""
        design, lines = self._design, []
        for _ in range(randint(2, 6)):
            entry, ticks = design.entry(), [design.tick(choice(["checkbox", "radio"])) for _ in range(randint(1, 3))]
            entry.grows, entry.icon = False, None
            parts = choice([[design.label(0, 1), entry], [design.label(0), entry, design.button()], ticks])
            lines.append(f'<div class=across style="gap:{randint(2, 6)}px">{self._all(parts)}</div>')
        return "".join(lines)

    def _panel(self) -> str:
        """Its head and foot are bands between two lines, which are no fields."""
        line, design = f"1px solid #888{choice('2347')}", self._design
        band = f"padding:{randint(6, 14)}px;background:#888{choice('0012')}"
        font = f"font-size:{choice([1, 1.2, 1.35])}em;font-weight:{choice([400, 700])}"
        title = f'<span style="{font}">{self._say(0, 1)}</span>'
        tools = self._all([Widget("space"), *(design.tool(choice([12, 14, 16])) for _ in range(randint(0, 3)))])
        body = choice([self._stacked_form, self._article, self._input_group])()
        foot = choice(
            [self._all([design.button()]), self._say(1, 2), self._all([Widget("space")]) + web_parts.pager(design)]
        )
        return (
            f'<div style="border:{line}"><div class=across style="{band};border-bottom:{line}">{title}{tools}</div>'
            f'<div style="padding:10px">{body}</div>'
            f'<div class=across style="{band};border-top:{line}">{foot}</div></div>'
        )

    def _input_group(self) -> str:
        design = self._design
        spec = Widget(choice(["field", "hinted"]), design.say(0, 1) * chance(0.7), icon=choice([None, design.icon()]))
        button = self._build(choice([design.button(), design.tool(flat=False)])) * chance(0.6)
        style = f"gap:{choice([0, 0, 8])}px;max-width:{randint(240, 900)}px"
        return f'<div class=across style="{style}">{self._wide_field(spec)}{button}</div>'

    def _site(self) -> str:
        design = self._design
        links = "".join(f"<span data-text=link>{escape(design.say(0, 1))}</span>" for _ in range(randint(2, 6)))
        extras = self._all([Widget("space"), *[design.entry()] * chance(0.3), *(design.tool(20) for _ in range(3))])
        top = f'<div class="across bar {choice(["banner", ""])}" style="gap:{randint(14, 32)}px;padding:12px">'
        makers = [self._article] * 4 + [self._links, self._links, self._cards, self._stacked_form, self._stacked_form]
        makers += [lambda make=make: self._build(make(), grows=False) for make in (design.table, design.form)]
        makers += [lambda: self._all([design.buttons(), design.options()]), self._heading, self._code]
        makers += [lambda: self._tab_strip(design.tabs(Widget("space")))]
        makers += [self._plain_form] * 4 + [self._panel] * 4
        makers += [self._input_group, self._input_group, web_parts.display, web_parts.sheet]
        makers += [lambda: web_parts.pager(design), lambda: self._build(design.table(), grows=False)] * 2
        columns = "".join(
            f'<div class="down scrolls grows">{"".join(choice(makers)() for _ in range(randint(3, 6)))}</div>'
            for _ in range(choice([1, 2, 2]))
        )
        side = choice(["", "", self._build(design.items()), f'<div style="width:200px">{self._links()}</div>'])
        top = f"{top}{links}{extras}</div>" * chance(0.7)
        return (
            f'<div class="down window" style="height:100%">{top}<div class="across panes grows">{side}{columns}</div>'
        )

    def _heading(self) -> str:
        return f'<h2 style="font-size:{choice([18, 20, 24, 24, 28, 32, 44])}px;margin:4px 0">{self._say(0, 1, 2)}</h2>'

    def _say(self, *sizes: int) -> str:
        return escape(self._design.say(*sizes))

    def _anchor(self, *sizes: int) -> str:
        return f'<a href="#x" data-text=link>{self._say(*sizes)}</a>'

    def _article(self) -> str:
        inline = [lambda: self._say(2, 3, 3)] * 6 + [lambda: self._anchor(0, 1) + choice(["", "", ",", "."])] * 2
        inline += [lambda tag=tag: f"<{tag}>{self._say(0, 1)}</{tag}>" for tag in ("b", "i", "code")]
        words = " ".join(choice(inline)() for _ in range(randint(2, 9)))
        return self._heading() * chance(0.6) + f'<p style="margin:4px 0">{words}</p>'

    def _code(self) -> str:
        return f'<pre style="background:#8882;padding:6px;overflow:hidden">{escape(self._design.prose(6))}</pre>'

    def _links(self) -> str:
        make = choice([self._anchor, self._anchor, self._say])
        if chance(0.3):
            between = choice([" | ", " · ", " » ", " / ", ", "])
            return f"<div>{between.join(self._anchor(0, 1) for _ in range(randint(2, 7)))}</div>"
        items = "".join(f"<li>{make(0, 1, 2)}</li>" for _ in range(randint(2, 8)))
        return f'<ul style="list-style:{choice(["none", "disc", "square", "circle"])};padding-left:26px">{items}</ul>'

    def _cards(self) -> str:
        cards = [
            f'<div class="card down grows" style="overflow:hidden">{self._picture() * chance(0.6)}<b>{self._say(1)}</b>'
            f"<div>{self._say(2)}</div><div>{self._build(self._design.button())}</div></div>"
            for _ in range(randint(1, 3))
        ]
        return f'<div class=across style="align-items:start">{"".join(cards)}</div>'

    def _picture(self) -> str:
        """Stands in for photographs and charts, which hold no controls."""
        noise = np.random.default_rng(random.getrandbits(32))
        layers = [cv2.resize(noise.normal(0, 1, (n, n, 3)), (200, 120), interpolation=2) for n in (2, 5, 14, 40, 110)]
        smoothness = random.uniform(0.4, 0.9)
        image = sum(layer * 55 * smoothness**n for n, layer in enumerate(layers))
        image = (image.mean(axis=2, keepdims=True) + image / 2 + randint(70, 190)).clip(0, 255).astype(np.uint8)
        if chance(0.4):
            image[:] = choice([255, 245, 30])
        for _ in range(randint(0, 7)):
            points, colour = noise.integers(0, (200, 120), (randint(3, 7), 2)), noise.integers(0, 255, 3).tolist()
            choice([
                lambda: cv2.fillPoly(image, [points], colour, cv2.LINE_AA),  # noqa: B023
                lambda: cv2.polylines(image, [points[points[:, 0].argsort()]], False, colour, 1, cv2.LINE_AA),  # noqa: B023
            ])()  # fmt: skip
        return f'<img src="{_url(image)}" style="width:100%;height:{randint(70, 160)}px">'

    def _stacked_form(self) -> str:
        rows = [self._all([self._design.label(0, 1), self._design.control()]) for _ in range(randint(1, 4))]
        return f'<div class=down style="max-width:{randint(250, 700)}px"><div>{"</div><div>".join(rows)}</div></div>'

    def _build(self, spec: Widget, grows: bool = True) -> str:
        spec.grows &= grows
        return getattr(self, f"_{_FAMILY.get(spec.kind, spec.kind)}")(spec)

    def _all(self, specs: list[Widget]) -> str:
        return "".join(map(self._build, specs))

    def _icon(self, spec: Widget, kind: str = "icon") -> str:
        if not spec.icon:
            return ""
        url = _url(spec.icon.draw(round(spec.size * self._scale))[:, :, [2, 1, 0, 3]])
        paint = f"background:currentColor;mask:url({url})" if spec.icon.one_colour else f"background:url({url})"
        return f'<i class=icon data-mark={kind} style="width:{spec.size}px;height:{spec.size}px;{paint} 0/100%"></i>'

    def _face(self, spec: Widget) -> str:
        return self._icon(spec) + f"<span>{escape(spec.text)}</span>" * bool(spec.text)

    def _space(self, spec: Widget) -> str:
        return '<span style="flex:1"></span>'

    def _separator(self, spec: Widget) -> str:
        return "<div class=rule></div>"

    def _progress(self, spec: Widget) -> str:
        return f"<progress value={random.random()} class=grows></progress>"

    def _column(self, spec: Widget) -> str:
        kinds = {"window": "down window", "row": "across", "panes": "across panes"}
        names = kinds.get(spec.kind, "down" + " scrolls" * spec.grows) + " grows" * spec.grows
        return (
            f'<div class="{names}" style="{"height:100%" * (spec.kind == "window")}">{self._all(spec.children)}</div>'
        )

    def _group(self, spec: Widget) -> str:
        legend = f'<legend style="font-size:inherit">{escape(spec.text)}</legend>'
        return f'<fieldset style="min-width:0;border:1px solid #8886">{legend}{self._all(spec.children)}</fieldset>'

    def _form(self, spec: Widget) -> str:
        style = f"display:grid;grid-template-columns:auto minmax(0,1fr);gap:{randint(2, 12)}px 10px;align-items:center"
        return f'<div style="{style}">{"".join(map(self._all, spec.rows))}</div>'

    def _keypad(self, spec: Widget) -> str:
        style = f"grid-template-columns:repeat({len(spec.rows[0])},{randint(40, 100)}px)"
        return (
            web_parts.display() * chance(0.5)
            + f'<div class=keypad style="{style}">{"".join(map(self._all, spec.rows))}</div>'
        )

    def _label(self, spec: Widget) -> str:
        style = "font-weight:700" * spec.on
        return f'<span class="{"dim" * spec.disabled}" style="{style}">{escape(spec.text)}</span>'

    def _link(self, spec: Widget) -> str:
        return f'<a href="#x" data-text=link>{escape(spec.text)}</a>'

    def _button(self, spec: Widget, stacked: bool = False) -> str:
        colour = "primary" if spec.on else choice(["secondary", "outline-secondary", "success", "danger"])
        names = f"inline btn btn-{colour} button pure-button {'on is-primary' * spec.on} {'stacked' * stacked}"
        marks = "data-frame=button" * (not spec.flat) + " disabled" * spec.disabled
        face = self._face(spec) if spec.text else self._icon(spec, "button")
        return f'<button class="{names}{" flat" * spec.flat}" data-text=button {marks}>{face}</button>'

    def _entry(self, spec: Widget, kind: str, names: str) -> str:
        width = f"width:{choice([60, 80] if spec.kind == 'spin' else [110, 150, 200, 280])}px"
        style = f"{width};margin:0" + ";text-align:right;font-size:1.6em;width:90%" * spec.on
        marks = "disabled" * spec.disabled + " autofocus" * chance(0.1)
        return f'data-frame={kind} class="entry {names} {"grows" * spec.grows}" style="{style}" {marks}'

    def _field(self, spec: Widget) -> str:
        if spec.icon and self._look.kind == "own":
            hinted = spec.kind == "hinted"
            words = (
                f'<span data-text={"hint class=dim" if hinted else "text"} style="flex:1">{escape(spec.text)}</span>'
            )
            closer = self._icon(self._design.tool(), "button") * chance(0.5)
            style = f"width:{randint(180, 500)}px;overflow:hidden;white-space:nowrap"
            return f'<div data-frame=field class="entry across" style="{style}">{self._icon(spec)}{words}{closer}</div>'
        shown = f'{"placeholder" if spec.kind == "hinted" else "value"}="{escape(spec.text)}"'
        kind = "password" if spec.kind == "password" else "text"
        return f"<input type={kind} {shown} {self._entry(spec, 'field', 'form-control input')}>"

    def _combo(self, spec: Widget) -> str:
        return f"<select {self._entry(spec, 'combo', 'form-select')}><option>{escape(spec.text)}</select>"

    def _textarea(self, spec: Widget) -> str:
        line = escape(spec.text.strip().split("\n")[0][:14])
        return (
            f"<textarea rows={randint(3, 6)} {self._entry(spec, 'textarea', 'form-control textarea')}>{line}</textarea>"
        )

    def _editor(self, spec: Widget) -> str:
        if chance(0.4):
            return web_parts.sheet().replace("view scrolls", "view scrolls grows")
        return f'<div class="view scrolls grows" style="white-space:pre;padding:4px">{escape(spec.text)}</div>'

    def _slider(self, spec: Widget) -> str:
        return f'<input type=range data-frame=slider class="form-range grows" value={randint(0, 100)}>'

    def _switch(self, spec: Widget) -> str:
        return f'<span class="switch{" on" * spec.on}" data-mark="switch{" on" * spec.on}"></span>'

    def _checkbox(self, spec: Widget) -> str:
        mark, id_ = f'data-mark="{spec.kind}{" on" * spec.on}"', f"t{next(self._ids)}"
        if self._look.drawn_ticks:
            box = f'<span class="tick {spec.kind}{" on" * spec.on}{" dim" * spec.disabled}" {mark}></span>'
        elif self._look.kind == "old windows":  # these sheets draw the box before the label
            box = f"<input id={id_} type={spec.kind} {'checked' * spec.on}>"
            label = f'<label for={id_} style="height:13px">{escape(spec.text) or "&nbsp;"}</label>'
            ghost = f'<span {mark} style="position:absolute;width:14px;height:14px"></span>'
            return f'<div style="position:relative;display:flex">{box}{label}{ghost}</div>'
        else:
            states = "checked" * spec.on + " disabled" * spec.disabled
            box = f'<input type={spec.kind} class=form-check-input style="margin:0" {mark} {states}>'
        return f'<span class=inline style="justify-content:start;white-space:nowrap">{box}{self._face(spec)}</span>'

    def _table(self, spec: Widget) -> str:
        design, chosen = self._design, randint(0, 2 * len(spec.rows))
        last = choice([None, None, design.button(), design.tool(), Widget("link", design.say(0))])
        linked, numbers, dot = randint(0, 4 * len(spec.children)), count(choice([0, 1, 1, 7])), choice(["", "", "."])
        fancy = {
            choice([0, -1]): lambda _: f"{next(numbers)}{dot}",
            randint(1, 9): lambda _: web_parts.badge(design),
            randint(1, 20): lambda _: web_parts.meter(),
            randint(1, 9): lambda _: str(randint(0, choice([9, 99]))),
            randint(1, 14): lambda _: self._build(design.tool()),
        }

        def cell(x: int, part: Widget) -> str:
            if part.kind == "checkbox":
                return self._checkbox(part)
            if x in fancy:
                return fancy[x](part)
            return self._link(part) if x == linked else f"<span class=inline>{self._face(part)}</span>"

        head = "".join(f"<th data-text=header>{escape(child.text)}" for child in spec.children) + "<th>" * bool(last)
        rows = "".join(
            f'<tr class="{"on" * (y == chosen)}">'
            + "".join(f"<td>{cell(x, part)}" for x, part in enumerate(row))
            + (f"<td>{self._build(last)}" if last else "")
            for y, row in enumerate(spec.rows[: 99 if spec.grows else 7])
        )
        table = f'<table class=table style="font-size:inherit"><thead><tr>{head}<tbody>{rows}</table>'
        return f'<div class="view scrolls {"grows" * spec.grows}">{table}</div>'

    def _list(self, spec: Widget) -> str:
        chosen, tree = random.randrange(len(spec.children)), spec.kind == "tree"
        badges = choice([0, 0, 0.3])
        items = "".join(
            f'<div class="across item{" on" * (y == chosen)}" style="margin-left:{choice([0, 16, 32]) * tree}px">'
            f"{self._face(child)}{self._space(child)}{web_parts.badge(self._design) * chance(badges)}</div>"
            for y, child in enumerate(spec.children)
        )
        names = f"down list scrolls {choice(['view', 'bar'])}"
        return f'<div class="{names}" style="width:{randint(130, 260)}px">{items}</div>'

    def _tiles(self, spec: Widget) -> str:
        tile = (
            f'<div class="inline stacked" style="width:{randint(90, 130)}px;text-align:center;overflow-wrap:anywhere">'
        )
        tiles = "".join(f"{tile}{self._face(child)}</div> " for child in spec.children)
        return f'<div class="view scrolls grows">{tiles}</div>'

    def _toolbar(self, spec: Widget) -> str:
        tools = (self._button(c, spec.on) if c.kind == "button" else self._build(c, grows=False) for c in spec.children)
        return f'<div class="across bar toolbar">{"".join(tools)}</div>'

    def _menubar(self, spec: Widget) -> str:
        return f'<div class="across bar menubar" data-text=menu>{self._all(spec.children)}</div>'

    def _menu(self, spec: Widget) -> str:
        def item(child: Widget) -> str:
            keys = f'<span style="flex:1;min-width:30px"></span>{self._all(child.children)}'
            return self._face(child) + keys if child.kind == "label" else self._build(child)

        rows = [
            self._build(c) if c.kind == "separator" else f'<div class="across item">{item(c)}</div>'
            for c in spec.children
        ]
        return "".join(rows)

    def _tab_strip(self, spec: Widget) -> str:
        chosen = random.randrange(len(spec.children))
        closer = self._icon(self._design.tool(14), "button") * spec.on
        tabs = (
            f'<span class="tab inline{" on" * (n == chosen)}">{self._face(c)}{closer}</span>'
            for n, c in enumerate(spec.children)
        )
        return f'<div class="across tabs" data-text=tab style="overflow:hidden">{"".join(tabs)}</div>'

    def _tabs(self, spec: Widget) -> str:
        return f'<div class="down paged grows">{self._tab_strip(spec)}{self._all(spec.rows[0])}</div>'
