"""Kinds of application, by the words that people use for them."""

from mio_cua.core.textmatch import normalize

_WORDS = {
    "calculator": "calc, calc.exe, 计算器",
    "text editor": "notepad, notepad.exe, editor, 记事本, 文本编辑器, 编辑器",
    "file manager": "files, explorer, explorer.exe, file explorer, 文件管理器, 资源管理器, 文件资源管理器",
    "browser": "web browser, 浏览器",
    "terminal": "终端",
}
KINDS = tuple(_WORDS)


def kind_of(name: str) -> str | None:
    return next((kind for kind, words in _WORDS.items() if normalize(name) in (kind, *words.split(", "))), None)
