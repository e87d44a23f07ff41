"""Reading a list, chat or document that is longer than its window."""

from pydantic import Field

from mio_cua.scene.graph import TEXT_INPUTS, Node
from mio_cua.scene.stitching import as_text
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Outcome, Pointed, page
from mio_cua.tools.hands import Hands
from mio_cua.tools.paging import Pager, Way
from mio_cua.tools.reading import whole_text
from mio_cua.tools.scrolling import main_area
from mio_cua.tools.workspace import Workspace

MAX_CHARS = 200_000


class ReadAll(Pointed):
    """Scroll through a list, chat or document, by default the main one, and return its text once, top to bottom. \
It reads up from the end if it stands there, as a chat does; else from the top."""

    tool, kind, offered, said = "read_all", "input", "hover", ("direction", "max_chars", "offset")
    needs_aim, for_models = False, False

    direction: Way | None = Field(None, description="Read only from here, this way")
    max_chars: int = Field(40_000, ge=1, le=MAX_CHARS)
    indent: bool = Field(False, description="As on screen, which shows who wrote a message")
    offset: int = Field(0, ge=0, description="Into the text last read")

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        (window, text), remarks = work.all_read, list[str]()
        if not (self.offset and text and window == work.target):
            text, remarks = self._read(work, hands, self._area(work, aim))
            work.all_read = work.target, text
        return Outcome(True, "; ".join(remarks), page(text, self.offset, MAX_CHARS).output)

    @staticmethod
    def _area(work: Workspace, aim: Aim | None) -> Aim:
        """A line of the list stands for the list."""
        if not aim:
            return main_area(work.scene)
        at, surface = aim.point or aim.node.box.center, work.scene.surface_at(aim.point or aim.node.box.center)
        around = [n for n in work.scene.nodes if "scroll" in n.actions and n.surface == aim.node.surface]
        whole = Node("pane", "", surface.box if surface else aim.node.box, aim.node.surface)
        holders = [node for node in around if node.box.contains(at) and node.box.area >= aim.node.box.area]
        return Aim(min(holders, key=lambda node: node.box.area, default=whole), at)

    def _read(self, work: Workspace, hands: Hands, area: Aim) -> tuple[str, list[str]]:
        way, remarks, ended = self.direction, list[str](), True
        if area.node.ref and area.node.role in TEXT_INPUTS and not way:
            text = whole_text(work, area.node)
        else:
            pager = Pager(work, hands, area)
            way = way or ("up" if pager.is_at_end() else "down")
            if not self.direction and way == "down" and not pager.rewind():
                remarks.append(tr("the top was not reached"))
            reading = pager.read(way, self.max_chars)
            text, ended = as_text(reading.lines, self.indent), reading.ended
            remarks += reading.doubts
        if len(text) > self.max_chars:
            text, ended = _cut(text, self.max_chars, way == "up"), False
        if not ended:
            remarks.append(
                tr("there is more above; raise max_chars")
                if way == "up"
                else tr("there is more below; raise max_chars")
            )
        return text, [tr("{count} lines", count=len(text.splitlines())), *remarks]


def _cut(text: str, most: int, from_end: bool) -> str:
    """Between two lines, if that can be."""
    if from_end:
        return text[-most - 1 :].partition("\n")[2] or text[-most:]
    return text[: most + 1].rpartition("\n")[0] or text[:most]
