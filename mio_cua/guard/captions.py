"""What a control does, going by its caption and by the question that it answers."""

import re
from collections.abc import Sequence

from mio_cua.scene.graph import CONTAINERS, PICTURES, ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene
from mio_cua.scene.targets import fold, holds

_DESTROYS = (
    r"delete|erase|wipe|destroy|shred|uninstall|discard|overwrite|empty (?:the )?(?:trash|recycle bin|bin)"
    r"|remove(?! (?:all )?(?:format|filter|highlight|indent|split))|move to (?:the )?(?:trash|recycle bin|bin)"
    r"|clear (?:all )?(?:browsing )?(?:data|history)|format (?:disk|drive)|factory reset"
    r"|(?:don.?t|do not) save|(?:close|quit|exit|leave) without saving|replace the files?"
    r"|end (?:task|process)|kill|force (?:quit|close)|shut ?down|power off|reboot|log (?:off|out)"
)
_SENDS = (
    r"send(?! to\b(?!.*@))|publish|^post$|pay|buy|purchase|(?:place|submit|confirm) (?:your )?order|transfer|donate"
    r"|(?:make|submit|confirm|complete) payment"
)
_DESTROYS_ZH = (
    r"删除|刪除|移除|擦除|抹掉|粉碎|清空(?:回收站|废纸篓)|[移放][到至入](?:回收站|废纸篓)|卸载|解除安裝|丢弃|捨棄|放弃(?:更改|修改)"
    r"|不(?:保存|存储|儲存)|覆盖|替换目标|格式化(?:磁盘|驱动器)|恢复出厂|结束(?:任务|进程)|强制退出|关机|注销"
)
_SENDS_ZH = r"发送(?!到)|發送|傳送|发布|支付(?!宝|方式)|付款|购买|購買|转账|轉帳|提交订单|下单"
_ANY = re.compile(rf"\b(?:{_DESTROYS}|{_SENDS})\b|(?<![已待未])(?:{_DESTROYS_ZH}|{_SENDS_ZH})")
_SENDING = re.compile(rf"\b(?:{_SENDS})\b|(?<![已待未])(?:{_SENDS_ZH})")
_LEAD = re.compile(r"^\W*(?:permanently |yes,? |永久|彻底|立即|确认|确定|全部)?")
_ACCESS_KEY = re.compile(r"\s*\(&?(\w)\)[.\s]*$")
_AGREES = re.compile(r"(?:yes|ok|okay|continue|confirm|proceed|replace)\b|是|好|确定|確定|确认|继续|替换|全部替换")
_DECLINES = re.compile(r"no(?: to all)?$|否$")
_WARNS = re.compile(r"deleted|overwritten|will be lost|already exists|replace it|n.t be undone|已存在|无法恢复|丢失")
_OFFERS_SAVING = re.compile(r"\bsave\b|unsaved|保存|儲存")
_BIN = re.compile(r"(?:trash|recycle bin|bin|wastebasket|deleted items|回收站|废纸篓|垃圾桶)\b")
_CLOSES = re.compile(r"(?:close(?: (?:all )?(?:window|tab)s?)?|quit(?: .*)?|exit|关闭(?:窗口|标签页)?|退出|[x×✕])")
PRESSED = frozenset({"button", "toggle", "menuitem"})
_LONGEST_PROSE = 32  # a longer link or text is a sentence, whatever it starts with
_LARGEST_MESSAGE = 12  # controls; a dialog with more is a form, whose OK only applies it
_TITLE_BAR = 48


def _captions(node: Node) -> list[str]:
    return [_ACCESS_KEY.sub("", fold(name)).rstrip(". ") for name in node.names]


def is_risky(node: Node, scene: Scene, own_words: Sequence[str] = ()) -> bool:
    """Whether activating the node may delete, overwrite, discard, uninstall, send or pay."""
    in_popup = (surface := scene.surface_of(node)) is not None and surface.kind == "popup"
    if not (node.role in PRESSED | STATIC | PICTURES | ROW_PARTS | {"link"} or node.source == "vision"):
        return False
    for caption in _captions(node):
        verb = _ANY.match(bare := _LEAD.sub("", caption))
        if node.role in PRESSED:
            fits = bool(_ANY.search(caption))
        elif node.role in ROW_PARTS and node.ref and not in_popup:  # a file may be called "delete me"
            fits = bool(verb and verb[0] == bare)
        else:
            fits = bool(verb) and len(caption) <= _LONGEST_PROSE and node.role not in TEXT_INPUTS
        if fits or _answers_riskily(caption, node, scene) or any(holds(caption, word) for word in own_words):
            return True
    return False


def _answers_riskily(caption: str, node: Node, scene: Scene) -> bool:
    """Yes to "Delete it?", Replace to "It exists", and No to "Save it?"."""
    agrees, declines = _AGREES.match(caption), _DECLINES.match(caption)
    if not (agrees or declines) or len(caption) > _LONGEST_PROSE or not (beside := _dialog_of(node, scene)):
        return False
    controls = [other for other in beside if other.role not in STATIC | CONTAINERS | PICTURES]
    # Only the tree's word for a field tells a search dialog's Replace from a file's.
    if len(controls) > _LARGEST_MESSAGE or any(n.ref and "type" in n.actions for n in controls):
        return False
    titles = [surface.title for surface in scene.surfaces if surface.id == node.surface and surface.kind == "dialog"]
    said = fold(" ".join([*titles, *(n.value or n.text for n in beside if n.role not in PRESSED and n is not node)]))
    asks_to_save = bool(_OFFERS_SAVING.search(said)) and not _ANY.search(said) and not re.search("exists|存在", said)
    if declines:
        return asks_to_save
    if asks_to_save and "without" not in said:
        return False
    return bool(_ANY.search(said) or _WARNS.search(said) or caption.startswith(("replace", "替换")))


def _dialog_of(node: Node, scene: Scene) -> list[Node]:
    """The nodes of the dialog that holds this one, be it a window or a panel within one; none if there is none."""
    beside = [other for other in scene.nodes if other.surface == node.surface]
    if (surface := scene.surface_of(node)) and surface.kind != "window":
        return beside
    panel = next((n.box for n in beside if n.role == "dialog" and n.box.contains(node.box.center)), None)
    return [other for other in beside if panel and panel.contains(other.box.center)]


def sends(node: Node) -> bool:
    return any(_SENDING.search(caption) for caption in _captions(node))


def is_bin(node: Node) -> bool:
    return any(_BIN.match(caption) for caption in _captions(node))


def closes_window(node: Node, scene: Scene) -> bool:
    """A menu's Quit, or the cross in a title bar; not a banner's Close."""
    surface = scene.surface_of(node)
    if not surface or not any(_CLOSES.fullmatch(caption) for caption in _captions(node)):
        return False
    return surface.kind == "popup" or (surface.kind == "window" and node.box.top - surface.box.top < _TITLE_BAR)


def has_access_key(node: Node, letter: str) -> bool:
    """Unless the caption names its key, as Chinese ones do, any of its letters may be the underlined one."""
    named = [found[1] for name in node.names if (found := _ACCESS_KEY.search(fold(name)))]
    return letter in named if named else any(letter in caption for caption in _captions(node))
