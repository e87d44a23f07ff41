"""Scrolling, by an amount or until something shows."""

from pydantic import Field

from mio_cua.core.errors import PartialInputError
from mio_cua.core.textmatch import contains_text
from mio_cua.desktop.common.gestures import Direction
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.scrolling.areas import TAKES_WHEEL, Area, main_area
from mio_cua.engine.scrolling.jumping import Content
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.scrolling.wheel import OPPOSITE, Wheel
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import EVERYONE, OptionalPattern, StepFields, StepForm, input_spec
from mio_cua.engine.tool import UNDONE, Modifiers, PointTool, Reconciliation, ToolContext, ToolResult
from mio_cua.scene.graph import Node, Scene
from mio_cua.scene.targets import showing
from mio_cua.scene.text import quote

_WAY = "(?P<direction>up|down|left|right|[上下左右])"
_AMOUNT = r"(?: (?P<amount>\d{1,3})(?: (?:times|次|格|行))?)?"
_DIRECTIONS = {"上": "up", "下": "down", "左": "left", "右": "right"}


def _with_direction(fields: StepFields) -> StepFields:
    way = fields["direction"].lower()
    amount = {"amount": int(fields["amount"])} if "amount" in fields else {}
    return fields | {"direction": _DIRECTIONS.get(way, way)} | amount


class Scroll(PointTool):
    """Scroll a node, or the main area, by wheel notches or until a text shows."""

    spec = input_spec(
        name="scroll",
        audiences=EVERYONE,
        required_action="hover",
        needs_target=False,
        summary_args=("direction", "amount", "until", "modifiers"),
        destructive=False,
        steps=(
            StepForm("(?:scroll to|滚动 到) <until>(?: IN_TARGET)?", "scroll to <until>[ in {TARGET}]"),
            StepForm(
                f"(?:scroll|滚动) 向? {_WAY}{_AMOUNT}(?: IN_TARGET)?WITH_KEYS",
                "scroll {direction}[ {amount}][ in {TARGET}][ with {modifiers}]",
                convert=_with_direction,
            ),
            StepForm(f"向? {_WAY} 滚动{_AMOUNT}", convert=_with_direction),
        ),
    )

    direction: Direction = "down"
    amount: int = Field(3, ge=-100, le=100)
    until: OptionalPattern = Field(None, min_length=1)
    modifiers: Modifiers | None = None

    def is_satisfied(self, ctx: ToolContext) -> bool:
        return bool(self.until and showing(ctx.scene, self.until))

    def reconcile(self, runtime: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
        return UNDONE if self.until else super().reconcile(runtime, before, node)

    def run(self, ctx: ToolContext) -> ToolResult:
        target, text = ctx.target, self.until
        area = target or main_area(ctx.scene)
        direction = self.direction if self.amount >= 0 else OPPOSITE[self.direction]
        ctx.input.hold_modifiers(self.modifiers)
        if not text:
            if (not target or "scroll" in target.node.actions) and _holds_controls(area, ctx.scene):
                Wheel(ctx, Area(area.node), direction in ("left", "right")).turn(direction, abs(self.amount))
            else:
                ctx.input.scroll(area, direction, abs(self.amount))
            return ToolResult()
        within = area.node.box if target and "scroll" in area.node.actions and area.node.ref else None

        def shows(scene: Scene) -> bool:
            return any(not within or node.box.touches(within) for node in showing(scene, text))

        if direction in ("up", "down") and not (self.modifiers or shows(ctx.scene)):
            content = Content(ctx, area.node)
            if run := content.next_match(lambda words: contains_text(words, text), upwards=direction == "up"):
                if content.jump_to(run, shows):
                    return ToolResult(confirmed=True)
                direction = "up" if content.is_above(run) else "down"
        if not scroll_until(ctx, area, shows, direction):
            raise PartialInputError("Scrolling didn't bring {text} into view.", text=quote(text))
        return ToolResult(confirmed=True)


def _holds_controls(area: ResolvedTarget, scene: Scene) -> bool:
    """Return whether the wheel could change a value on its way, if it were turned in the middle of the area."""
    lane = area.node.box.grown(-area.node.box.width // 4, 0)
    controls = (node for node in scene.nodes if node.role in TAKES_WHEEL and node.surface == area.node.surface)
    return not area.point and any(node.box.touches(lane) for node in controls)
