"""Reading a list, chat or document that is longer than its window."""

from pydantic import Field

from mio_cua.core.messages import tr
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.scrolling.areas import main_area
from mio_cua.engine.scrolling.paging import PagedText, Pager, Way
from mio_cua.engine.scrolling.survey import Survey
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import PointTool, ToolResult, paginate
from mio_cua.scene.graph import TEXT_INPUTS
from mio_cua.scene.stitching import as_text
from mio_cua.tools.read import whole_text

MAX_CHARS = 200_000


class ReadAll(PointTool):
    """Scroll through a list, chat or document, by default the main one, and return its text once, top to bottom. \
It reads up from the end if it stands there, as a chat does; else from the top."""

    tool, kind, required_action, said = "read_all", "input", "hover", ("direction", "max_chars", "offset")
    needs_target, for_models = False, False

    direction: Way | None = Field(None, description="Read only from here, this way")
    max_chars: int = Field(40_000, ge=1, le=MAX_CHARS)
    indent: bool = Field(False, description="As on screen, which shows who wrote a message")
    offset: int = Field(0, ge=0, description="Into the text last read")

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        (window, text), detail = work.all_read, ""
        if not (self.offset and text and window == work.target):
            text, detail, work.all_read_doubts = self._read(work, hands, target or main_area(work.scene))
            work.all_read = work.target, text
        doubts = work.all_read_doubts
        return ToolResult(not doubts, detail, paginate(text, self.offset, MAX_CHARS).output, doubts)

    def _read(self, work: Runtime, hands: InputDriver, target: ResolvedTarget) -> tuple[str, str, tuple[str, ...]]:
        """Return the text, what to say of it, and why it may not be all."""
        way, remarks, doubts, is_cut = self.direction, list[str](), list[str](), False
        if target.node.ref and target.node.role in TEXT_INPUTS and "scroll" in target.node.actions and not way:
            text = whole_text(work, target.node)
        else:
            survey = Survey(work, hands, target)
            if wheel := survey.choose():
                reading, way = self._scroll_through(Pager(work, wheel, survey.note_page))
            else:
                reading = PagedText(survey.lines_in_view(), False, [])
                remarks.append(tr("nothing scrolled, so this is all that the area shows"))
            text, is_cut = as_text(reading.lines, self.indent), reading.is_over_limit
            doubts += reading.doubts + survey.doubts
            if reading.from_pixels:
                remarks.append(tr("read from pixels"))
        if len(text) > self.max_chars:
            text, is_cut = _cut(text, self.max_chars, way == "up"), True
        if is_cut and way == "up":
            doubts.append(tr("there is more above; raise max_chars"))
        elif is_cut:
            doubts.append(tr("there is more below; raise max_chars"))
        return text, "; ".join([tr("{count} lines", count=len(text.splitlines())), *remarks]), tuple(doubts)

    def _scroll_through(self, pager: Pager) -> tuple[PagedText, Way]:
        way = self.direction or ("up" if pager.is_at_end() else "down")
        missed_top = not self.direction and way == "down" and not pager.rewind()
        reading = pager.read(way, self.max_chars)
        if missed_top:
            reading.doubts.append(tr("the top was not reached"))
        return reading, way


def _cut(text: str, most: int, from_end: bool) -> str:
    """Between two lines, if that can be."""
    if from_end:
        return text[-most - 1 :].partition("\n")[2] or text[-most:]
    return text[: most + 1].rpartition("\n")[0] or text[:most]
