"""Reading text from the screen, or a value by its pattern."""

from pydantic import Field, field_validator

from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.patterns import extract_values, is_pattern
from mio_cua.core.textmatch import matches, same_reading
from mio_cua.core.user_files import MAX_FILE_BYTES, read_text
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import NodeTool, Tool, ToolResult, paginate
from mio_cua.scene.graph import CONTAINERS, ICON, MAX_VALUE_CHARS, STATIC, Node, Scene
from mio_cua.scene.targets import labelled_values
from mio_cua.scene.text import plain_text, quote, scene_text
from mio_cua.tools.wait import PATIENCE_S, POLL_S


class ReadText(NodeTool):
    """A node's whole text, or with no node the whole screen's. save_as makes it usable as ${name}."""

    tool, kind, required_action, said = "read_text", "read", None, ("save_as", "offset")
    needs_target = False

    save_as: str | None = Field(None, pattern=r"^\w+$")
    offset: int = Field(0, ge=0)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        text = self._text_of(work, target.node) if target else scene_text(work.scene, budget=None)
        if self.save_as:
            work.variables[self.save_as] = text
        return paginate(text, self.offset)

    def _text_of(self, work: Runtime, node: Node) -> str:
        if node.role in CONTAINERS or (node.role == "textarea" and not node.ref):
            return _text_within(work.scene, node)
        text = whole_text(work, node)
        if not self.target or (node.value is not None and any(matches(name, self.target) for name in node.names)):
            return text
        return _value_of_label(work.scene, node, text, self.target)


def whole_text(work: Runtime, node: Node) -> str:
    if node.role == "password":
        raise ActionError("A password field is never read.")
    text = node.text if node.value is None else node.value
    return work.redactor(work.desktop.tree.value(node.ref)) if node.ref and len(text) >= MAX_VALUE_CHARS else text


def _text_within(scene: Scene, container: Node) -> str:
    rows: dict[int, list[str]] = {}
    for node in scene.nodes:
        if node is not container and node.surface == container.surface and container.box.contains(node.box.center):
            rows.setdefault(node.row, []).append(node.value or node.text * (ICON not in node.states))
    return "\n".join("\t".join(filter(None, row)) for row in rows.values() if any(row))


def _value_of_label(scene: Scene, node: Node, text: str, label: str) -> str:
    """What a label stands for: the rest of its line after a colon, or the text next to it in its row."""
    if values := labelled_values(text, label):
        if len(values) > 1:
            raise ActionError("More than one line has that label.")
        return values[0]
    if (node.role in STATIC | {"cell", "header"} or not node.ref) and same_reading(text.rstrip("= "), label):
        row = [other for other in scene.nodes if other.row == node.row and ICON not in other.states]
        after = [other for other in row if other.box.left > node.box.left]
        if after and (after[0].value is not None or after[0].role in STATIC | {"cell"} or not after[0].ref):
            return after[0].text if after[0].value is None else after[0].value
    return text


class ReadValue(Tool):
    """The value at the {} of a pattern, on the screen, in a file or on the clipboard."""

    tool, kind, for_models = "read_value", "read", False

    pattern: str = "{}"
    path: str | None = None
    clipboard: bool = False
    save_as: str = Field(pattern=r"^\w+$")

    @field_validator("pattern")
    @classmethod
    def _has_a_place(cls, pattern: str) -> str:
        if not is_pattern(pattern):
            raise ValueError(tr("write {place} where the value stands", place="{}"))
        return pattern

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        return work.paths.risk(self.path) if self.path else None

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        values = work.scope.until(lambda: extract_values(self.pattern, self._text(work)), PATIENCE_S, POLL_S)
        if not values:
            raise ActionError("No line fits {pattern}.", pattern=quote(self.pattern))
        if len(values) > 1:
            raise ActionError("More than one line has that label.")
        work.variables[self.save_as] = values[0]
        return paginate(values[0])

    def _text(self, work: Runtime) -> str:
        if self.clipboard:
            return work.redactor(work.desktop.clipboard_get())
        if not self.path:
            return plain_text(work.refresh())
        try:
            return work.redactor(read_text(work.paths.locate(self.path), MAX_FILE_BYTES, work.settings.encoding))
        except UsageError as error:
            raise ActionError("{why}", why=error) from None
