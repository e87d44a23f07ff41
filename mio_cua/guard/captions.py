"""What a control does, going by its caption and by the question that it answers."""

import re
from collections.abc import Sequence

from mio_cua.core.textmatch import bare, normalize
from mio_cua.guard.rules import normalized, words
from mio_cua.scene.graph import CONTAINERS, PICTURES, ROW_PARTS, STATIC, TEXT_INPUTS, Node, Role, Scene
from mio_cua.scene.surfaces import title_bar_height

PRESSED: frozenset[Role] = frozenset({"button", "toggle", "menuitem"})
_ACCESS_KEY = re.compile(r"\s*\([&_]?(\w)\)[.:\s]*$")
_SIGNS = re.compile(r"^\W+|[\s.!:>→»]+$")
_QUESTION = re.compile(r"(?:(?!\. |[?!。]).)+(?:\?|か。)")
_PRICE = re.compile(r"[$€£¥￥₩₽] ?\d|\d ?(?:[$€£₽元円원]|(?:USD|EUR|GBP|CHF|руб)\b)")
_MAX_CAPTION_CHARS = 32  # a longer text is a sentence, whatever it starts with
_MAX_LINK_CHARS = 48
_MAX_CHECKED_CHARS = 400  # characters of one node
_MAX_MESSAGE_CONTROLS = 12  # controls; a dialog with more is a form, whose OK only applies it


def _captions(node: Node) -> list[str]:
    texts = (normalized(bare(name[:_MAX_CHECKED_CHARS])) for name in node.names)
    return [_SIGNS.sub("", _ACCESS_KEY.sub("", text)) or text for text in texts]


def _is(node: Node, key: str) -> bool:
    return any(words(key).fullmatch(caption) for caption in _captions(node))


def _verbs(caption: str) -> list[re.Match[str]]:
    """Return the harmful verbs of a caption, where they stand in it."""
    caption = words("innocent").sub(lambda phrase: "#" * len(phrase[0]), caption)
    only_formats = words("formatting").search(caption) and not words("data").search(caption)
    kinds = ("sends",) if only_formats else ("sends", "destroys")
    return [verb for kind in kinds for verb in words(kind).finditer(caption)]


def _starts_or_ends(verb: re.Match[str], caption: str) -> bool:
    """Return whether the verb stands where a command has it, and not where a sentence might."""
    before = caption[: verb.start()].strip()
    if not before or words("lead").fullmatch(before):
        return True
    last = words("destroys", "sends", verb_last=True).match(caption, verb.start())
    return bool(last and " " not in caption[last.end() :])


def _harms(caption: str, node: Node, in_popup: bool) -> bool:
    acts_at_once = node.role == "button" and not normalize(node.name).endswith("...")
    if words("alone").fullmatch(caption) or (acts_at_once and words("as_button").fullmatch(caption)):
        return True
    if node.role in PRESSED:
        return bool(_verbs(caption))
    if node.role in ROW_PARTS and node.ref and not in_popup:  # a file may be called "delete me"
        return any(_starts_or_ends(verb, caption) and _is_all_of(verb, caption) for verb in _verbs(caption))
    if node.role in TEXT_INPUTS or len(caption) > (_MAX_LINK_CHARS if node.role == "link" else _MAX_CAPTION_CHARS):
        return False
    return any(_starts_or_ends(verb, caption) for verb in _verbs(caption))


def _is_all_of(verb: re.Match[str], caption: str) -> bool:
    return not words("lead").sub("", caption.replace(verb[0], "")).strip()


def is_risky(node: Node, scene: Scene, own_words: Sequence[str] = ()) -> bool:
    """Return whether activating the node may delete, overwrite, discard, uninstall, send or pay."""
    in_popup = (surface := scene.surface_of(node)) is not None and surface.kind == "popup"
    if not (node.role in PRESSED | STATIC | PICTURES | ROW_PARTS | {"link"} or node.source == "vision"):
        return False
    return any(
        _harms(caption, node, in_popup)
        or _books_at_a_price(caption, node, scene)
        or _answers_riskily(caption, node, scene)
        or any(normalized(word) in caption for word in own_words)
        for caption in _captions(node)
    )


def _books_at_a_price(caption: str, node: Node, scene: Scene) -> bool:
    verb = words("books").search(caption) if node.role == "button" else None
    return bool(verb and _is_all_of(verb, caption) and any(_PRICE.search(other.text) for other in scene.nodes))


def _answers_riskily(caption: str, node: Node, scene: Scene) -> bool:
    """Return whether it is a harmful answer: Yes to "Delete it?", Replace to "It exists", or No to "Save it?"."""
    declines, replaces = words("declines").fullmatch(caption), words("replaces").fullmatch(caption)
    is_answer = (declines or replaces or words("agrees").match(caption)) and len(caption) <= _MAX_CAPTION_CHARS
    if not is_answer or node.role == "menuitem" or not (beside := _dialog_of(node, scene)):
        return False
    controls = [other for other in beside if other.role not in STATIC | CONTAINERS | PICTURES]
    if len(controls) > _MAX_MESSAGE_CONTROLS:
        return False
    surface = scene.surface_of(node)
    texts = [surface.title] if surface and surface.kind == "dialog" else []
    texts += [n.value or n.text for n in beside if n.role not in PRESSED | TEXT_INPUTS and n is not node]
    message = " ".join(normalized(text[:_MAX_CHECKED_CHARS]) for text in texts)
    questions = " ".join(_QUESTION.findall(message))
    # A menu or a form has such words among its labels; a message asks with them.
    in_popup = surface and surface.kind == "popup"
    if (in_popup or any(n.ref and "type" in n.actions for n in controls)) and not questions:
        return False
    if _offers_saving(questions or message, message):
        return bool(declines)
    if declines:
        return False
    if replaces:
        return bool(words("warns").search(message) or not words("searching").search(message))
    return bool(_verbs(message) or words("warns").search(message) or _drops_changes(message))


def _offers_saving(question: str, message: str) -> bool:
    """Return whether Yes saves. "Your changes will be lost if you don't" often stands beside such a question."""
    if not words("saving").search(question) or words("unsaved").search(question):
        return False
    return not (_verbs(question) or (question != message and words("replaces").search(question)))


def _drops_changes(message: str) -> bool:
    return bool(words("saving").search(message) and words("unsaved").search(message))


def _dialog_of(node: Node, scene: Scene) -> list[Node]:
    """Return the nodes of the dialog that holds this one, be it a window or a panel; none if there is none."""
    beside = [other for other in scene.nodes if other.surface == node.surface]
    if (surface := scene.surface_of(node)) and surface.kind != "window":
        return beside
    panel = next((n.box for n in beside if n.role == "dialog" and n.box.contains(node.box.center)), None)
    return [other for other in beside if panel and panel.contains(other.box.center)]


def escape_answers(answers: Sequence[Node]) -> list[Node]:
    """Return what Escape presses in a dialog that has no Cancel: its No."""
    return [] if any(_is(node, "cancels") for node in answers) else [node for node in answers if _is(node, "declines")]


def discarding_answers(answers: Sequence[Node]) -> list[Node]:
    return [n for n in answers if _is(n, "declines") or (not sends(n) and any(map(_verbs, _captions(n))))]


def sends(node: Node) -> bool:
    return any(words("sends").match(verb.string, verb.start()) for text in _captions(node) for verb in _verbs(text))


def is_bin(node: Node) -> bool:
    return any(words("bin").match(caption) for caption in _captions(node))


def pastes(node: Node) -> bool:
    return any(words("pastes").search(caption) for caption in _captions(node))


def closes_window(node: Node, scene: Scene) -> bool:
    """Return whether the node is a menu's Quit, or the cross in a title bar; a banner's Close is neither."""
    surface = scene.surface_of(node)
    if not surface or not _is(node, "closes"):
        return False
    in_title_bar = node.box.top - surface.box.top < title_bar_height(surface)
    return surface.kind == "popup" or (surface.kind == "window" and in_title_bar)


def named_keys(node: Node) -> list[str]:
    """Return the access key that a caption spells out, as Chinese, Japanese and Korean ones do."""
    return [found[1] for name in node.names if (found := _ACCESS_KEY.search(normalize(name)))]


def opens_with(node: Node, letter: str) -> bool:
    return letter in (named_keys(node) or [caption[:1] for caption in _captions(node)])


def with_access_key(nodes: Sequence[Node], letter: str) -> list[Node]:
    """Return the controls that the letter may press. The S of Save is not also one within "Discard"."""
    if any(node.role == "button" and opens_with(node, letter) for node in nodes):
        initial = re.compile(rf"\b{re.escape(letter)}")
        nodes = [n for n in nodes if n.region == "document" or named_keys(n) or any(map(initial.search, _captions(n)))]
    return [node for node in nodes if _has_access_key(node, letter)]


def _has_access_key(node: Node, letter: str) -> bool:
    """Return whether the letter may be its access key: unless the caption names that, any of its letters may be."""
    if named := named_keys(node):
        return letter in named
    # Which key gives a letter of another script depends on the layout.
    return any(normalized(letter) in caption or not re.search("[a-z0-9]", caption) for caption in _captions(node))
