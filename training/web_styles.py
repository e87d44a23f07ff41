"""Random style sheets: a framework's, the browser's own, or a look made up from common habits of design."""

import colorsys
import random
from random import choice, randint

from training.layouts import chance
from training.sources import NPM
from training.typefaces import page_font

_SHEETS = ["bootstrap/dist/css/bootstrap.min.css"] * 2 + ["bootswatch/dist/*/bootstrap.min.css"] * 4
_SHEETS += ["bulma/css/bulma.min.css", "@picocss/pico/css/pico.classless.*.min.css", "purecss/build/pure-min.css"]
_SHEETS += ["water.css/out/[dl]*.min.css"]
_OLD_WINDOWS = ["98.css/dist/98.css", "xp.css/dist/XP.css", "7.css/dist/7.css"]
_LAYOUT = """
html,body{margin:0!important;padding:0!important;height:100%;max-width:none!important;overflow:hidden}
.down,.across{display:flex;min-width:0}.down{flex-direction:column}.across{align-items:center}
.down>*,.across>*{flex-shrink:0}.grows{flex:1 1 0!important;min-height:0;min-width:40px}
.down.scrolls>.across.grows,fieldset .grows.across{flex:none!important}
.scrolls{overflow:auto}.panes{align-items:stretch}.across>input,.across>select{width:auto;max-width:60%}
.across>label,.across>span,.across>a,.tab,td,th,.item,button{white-space:nowrap}
.icon{display:inline-block;flex:none;vertical-align:middle;max-width:none}
button.inline,.inline{display:inline-flex;align-items:center;justify-content:center;gap:6px;width:auto}
.stacked{flex-direction:column;gap:2px!important}.keypad{display:grid}.keypad>button{width:100%;min-width:0;margin:0}
.flat{border:0!important;background:none!important;box-shadow:none!important;color:inherit!important;min-width:0!important}
.flat::before,.flat::after{display:none}
"""


def _colour(hue: float, light: float, saturation: float) -> str:
    return "rgb({},{},{})".format(
        *(round(255 * c) for c in colorsys.hls_to_rgb(hue, min(1, max(0, light)), saturation))
    )


class Look:
    def __init__(self, desktop: bool) -> None:
        self.desktop = desktop
        self.kind = choice(["own"] * 6 + ["browser"] * 4 + (["old windows"] if desktop else ["framework"] * 5))
        self.dark = self.kind in ("own", "browser") and chance(0.3)
        self._hue, self._tint = choice([0.6, 0.58, random.random()]), choice([0, 0, 0.08, 0.2, 0.4])
        self._level = random.uniform(0.06, 0.25) if self.dark else choice([1, 1, random.uniform(0.85, 0.99)])
        self.accent = _colour(self._hue, random.uniform(0.55, 0.75) if self.dark else random.uniform(0.3, 0.52), 0.8)
        self.size = choice(
            [11, 12, 12, 12, 13, 13, 14, 14, 15] if desktop else [12, 13, 14, 14, 15, 16, 16, 16, 18, 20]
        )
        self.drawn_ticks = self.kind == "own" and chance(0.8)

    def shade(self, least: float, most: float) -> str:
        """A colour that stands out from the background by so much."""
        return _colour(self._hue, self._level + random.uniform(least, most) * (1 if self.dark else -1), self._tint)

    def head(self) -> str:
        sheets = {"framework": _SHEETS, "old windows": _OLD_WINDOWS}.get(self.kind)
        link = f'<link rel=stylesheet href="{choice(sorted(NPM.glob(choice(sheets)))).as_uri()}">' if sheets else ""
        own = self._page() + self._controls() if self.kind == "own" else ""
        font = f'font-family:"{page_font()}","{choice(["Noto Sans CJK SC", "WenQuanYi Micro Hei", "AR PL UMing CN"])}"'
        sized = f"body{{font-size:{self.size}px}}" * (self.kind != "framework")
        scheme = ":root{color-scheme:dark}" * self.dark + "body{background:#d8d4cc}" * (self.kind == "old windows")
        return f"{link}<style>{_LAYOUT}{scheme}body,body *{{{font}!important}}{sized}{self._parts()}{own}</style>"

    def _page(self) -> str:
        link = choice([self.accent] * 4 + ["#8ab4f8" if self.dark else "#00e"])
        return f"""*{{box-sizing:border-box}}
        body{{background:{self.shade(0, 0)};color:{self.shade(0.65, 1)};line-height:{choice([1.15, 1.25, 1.4, 1.6])}}}
        a{{color:{link};text-decoration:{choice(["none", "underline"])}}}
        .bar{{background:{choice(["none", self.shade(-0.04, 0.1)])}}}
        .banner{{background:{choice([self.accent, "#222", "#2c3e50"])};color:#fff}}
        .view{{background:{self.shade(-0.1, 0.02)}}}"""

    def _parts(self) -> str:
        line, gap = f"1px solid rgba(128,128,128,{random.uniform(0.15, 0.7):.2f})", choice([4, 6, 8, 12])
        pale = f"rgba(128,128,128,{random.uniform(0.06, 0.25):.2f})"
        chosen = choice([f"background:{self.accent};color:{'#111' if self.dark else '#fff'}", "background:#4488dd44"])
        pad = choice([0, 1, 2, 3] if self.desktop else [2, 4, 6, 10])
        tabs = choice([
            f".tab.on{{box-shadow:inset 0 -{randint(2, 4)}px {self.accent};color:{choice([self.accent, 'inherit'])}}}",
            f".tab{{border:{line};border-bottom:0;background:{pale};margin-right:{choice([-1, 0, 2])}px}}"
            ".tab.on{background:none}",
            f".tab.on{{border:{line};border-bottom:0}}.tab:not(.on){{color:{choice([self.accent, 'inherit'])}}}",
            f".tabs{{background:{pale}}}.tab{{border-right:{line}}}.tab.on{{background:{self.shade(-0.05, 0)}}}",
        ])  # fmt: skip
        corner = choice([0, 0, 3, 8])
        return f""".down{{gap:{gap}px}}.across{{gap:{gap}px}}.window,.panes,.list,.tabs,.menubar,.paged{{gap:0}}
        .down.scrolls:not(.list){{padding:{randint(4, 18)}px}}
        .bar{{padding:{randint(0, 5)}px 6px;border-bottom:{choice([line, "0"])}}}
        .toolbar{{gap:{choice([0, 0, 2, 6])}px}}.toolbar button{{padding:{randint(2, 7)}px;min-width:0;margin:0}}
        .menubar>span{{padding:{pad + 1}px {randint(5, 12)}px}}
        .tabs{{border-bottom:{line}}}{tabs}
        .tab{{padding:{pad + 3}px {randint(7, 20)}px;border-radius:{corner}px {corner}px 0 0}}
        .item{{padding:{pad}px 8px;gap:{randint(3, 10)}px}}.item.on,tr.on{{{chosen}}}
        .panes>*{{border-right:{choice([line, line, "0"])}}}
        table{{border-collapse:collapse;width:{choice(["100%", "auto"])}}}
        td,th{{padding:{pad}px {randint(4, 14)}px;text-align:left;{choice(["border", "border-bottom", "x"])}:{line}}}
        th{{background:{choice([pale, "none"])};font-weight:{choice([400, 700])};border-bottom:{line}}}
        tr:nth-child(even):not(.on){{background:{choice([pale, "none", "none"])}}}
        .keypad{{gap:{choice([0, 1, 2, 4, 8])}px;grid-auto-rows:{randint(30, 64)}px;font-size:{choice([1, 1, 1.4])}em}}
        .card,.lid{{border:{choice([line, line, "0"])};border-radius:{corner}px;padding:{randint(6, 20)}px;
          box-shadow:0 1px {randint(2, 14)}px #0004}}
        .lid{{position:fixed;background:{self.shade(0, 0.04)};color:{self.shade(0.7, 1)};overflow:hidden}}
        .rule{{align-self:stretch;border-left:{line};border-top:{line};margin:3px}}.dim{{opacity:.55}}
        .switch{{width:{randint(32, 46)}px;height:{randint(16, 22)}px;border-radius:{choice([3, 20, 20, 20])}px;
          display:inline-flex;background:{self.shade(0.15, 0.4)};padding:{choice([0, 2, 3])}px;box-sizing:border-box}}
        .switch.on{{background:{self.accent};justify-content:end}}
        .switch::after{{content:"";aspect-ratio:1;border-radius:inherit;background:#fff;box-shadow:0 0 2px #0008}}"""

    def _controls(self) -> str:
        corner, pad = choice([0, 0, 2, 3, 4, 4, 6, 8, 30]), choice([2, 3, 4, 5] if self.desktop else [3, 5, 7, 9, 12])
        edge = f"{choice([1, 1, 1, 1, 2])}px solid {self.shade(0.13, 0.5)}"
        face = choice([
            f"background:{self.shade(0.03, 0.14)};border:{edge}",
            f"background:{self.shade(0.06, 0.2)};border:0",
            f"background:{self.shade(-0.1, 0)};border:{edge}",
            f"background:linear-gradient({self.shade(-0.05, 0.02)},{self.shade(0.05, 0.15)});border:{edge}",
            f"background:{self.shade(-0.06, 0.03)};border:0;box-shadow:0 1px 2px 1px #0003",
            f"background:none;border:{edge};color:{self.accent}",
            f"background:{self.shade(0.05, 0.12)};border:2px outset #fff",
        ])  # fmt: skip
        well = choice([f"background:{self.shade(-0.15, 0.01)};border:{edge}"] * 5 + [
            f"background:{self.shade(0.05, 0.11)};border:0",
            f"background:{self.shade(-0.1, 0.08)};border:0;border-bottom:1px solid {self.shade(0.3, 0.6)}",
            f"background:{self.shade(-0.15, 0)};border:2px inset #ccc",
        ])  # fmt: skip
        arrow = choice(
            ['d="M1 3l4 4 4-4" fill="none" stroke="%23888" stroke-width="1.5"', 'd="M1 3h8l-4 5" fill="gray"']
        )
        drawn = f"""appearance:none;padding-right:26px;background-repeat:no-repeat;background-position:right 7px center;
        background-image:url('data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10">\
<path {arrow}/></svg>')"""
        side, filled = randint(12, 20), chance(0.6)
        bars = f"""::-webkit-scrollbar{{width:{(thick := randint(8, 17))}px;height:{thick}px}}
        ::-webkit-scrollbar-track{{background:{self.shade(0.02, 0.1)}}}
        ::-webkit-scrollbar-thumb{{background:{self.shade(0.2, 0.45)};border-radius:{choice([0, 8])}px}}"""
        return f"""{bars * chance(0.5)}
        button,input,select,textarea{{font-size:inherit;color:inherit;accent-color:{self.accent}}}
        button{{{face};border-radius:{corner}px;padding:{pad}px {randint(8, 22)}px;
          font-weight:{choice([400, 400, 700])};text-transform:{choice(["none"] * 7 + ["uppercase"])}}}
        button.on{{background:{self.accent};color:{"#111" if self.dark else "#fff"}}}
        button:not(.flat):has(>.icon:only-child){{padding:{pad}px {pad + 2}px}}:disabled{{opacity:.55}}
        .entry{{{well};border-radius:{corner}px;padding:{pad}px {max(randint(4, 12), corner // 3)}px}}
        select.entry{{{choice([face, ""])};{drawn * chance(0.6)}}}textarea.entry{{border-radius:{min(corner, 8)}px}}
        .entry:focus{{outline:{randint(1, 2)}px solid {self.accent};outline-offset:-1px}}
        .tick{{display:inline-grid;place-content:center;flex:none;width:{side}px;height:{side}px;
          border:{choice([1, 1, 2])}px solid {self.shade(0.25, 0.7)};border-radius:{min(corner, 4)}px;
          background:{self.shade(-0.15, 0.03)};--ink:{choice([self.accent, self.shade(0.7, 1)])}}}
        .tick.on{{{f"background:{self.accent};border:0;--ink:{'#111' if self.dark else '#fff'}" * filled}}}
        .tick.on::after{{content:"";width:{side * 0.3}px;height:{side * 0.55}px;border:solid var(--ink);
          border-width:0 2px 2px 0;transform:translateY(-10%) rotate(42deg)}}
        .tick.radio{{border-radius:50%}}.tick.radio.on::after{{border:0;border-radius:50%;transform:none;
          width:{(dot := round(side * random.uniform(0.35, 0.6)))}px;height:{dot}px;background:var(--ink)}}"""
