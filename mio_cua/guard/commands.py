"""Where a line of text, or a file's name, becomes a command."""

import re

from mio_cua.desktop.processes import holds_a_terminal
from mio_cua.formats.keys import Chord
from mio_cua.scene.graph import Node, Window
from mio_cua.scene.targets import fold

_PROGRAMS = re.compile(
    r".*term(?:inal|inator)?(?:[2.-].*)?|u?rxvt|konsole|yakuake|tilix|guake|kitty|alacritty|ghostty|warp|tabby|hyper|st"
    r"|cmd|conhost|openconsole|powershell(?:_ise)?|pwsh|wsl|mintty|putty|conemu(?:64)?|xshell|securecrt"
    r"|krunner|xfce4-appfinder|gmrun|rofi|dmenu|ulauncher|albert|spotlight|raycast|alfred|powertoys.powerlauncher"
    r"|searchhost|searchapp|searchui|startmenuexperiencehost"
)
_TITLES = re.compile(r"run(?: application| command| program)?|create new task|运行|執行|新建任务|devtools(?: .*)?")
_FIELDS = re.compile(r"terminal\b|console (?:prompt|input)|终端")
_ADDRESS_BAR = re.compile("address|地址")
_FILE_MANAGERS = re.compile(r".*(?:explorer|finder|nautilus|thunar|dolphin|nemo|caja|pcmanfm|peony|file-manager).*")
_SCRIPT = re.compile(
    r".*\.(?:sh|bash|zsh|command|run|appimage|desktop|bat|cmd|com|exe|msi|scr|ps1|vbs|wsf|hta|reg|jar|pyw?|app)"
)
_ONLY_EDITS = frozenset(
    {"ctrl+c", "ctrl+shift+c", "ctrl+a", "ctrl+e", "ctrl+u", "ctrl+k", "ctrl+l", "ctrl+left", "ctrl+right", "ctrl+end"}
)


def is_terminal(program: str) -> bool:
    """Or a launcher that runs what is typed."""
    return bool(_PROGRAMS.fullmatch(fold(program)))


def takes_commands(window: Window, focus: Node | None) -> bool:
    """Whether keys go to a terminal or a run box."""
    app, field = fold(window.app), fold(focus.name) if focus and "type" in focus.actions else ""
    if is_terminal(app) or _TITLES.fullmatch(fold(window.title)) or _FIELDS.match(field):
        return True
    # The tree knows an editor's text from the terminal beside it.
    if focus and focus.ref and ("type" in focus.actions or "focused" in focus.states):
        return focus.role == "terminal" or (app == "explorer" and bool(_ADDRESS_BAR.match(field)))
    return holds_a_terminal(window.pid)


def may_submit(chord: Chord) -> bool:
    """Besides Enter: Ctrl+J, Ctrl+M and Ctrl+O, the keys that paste, and whatever a shell has bound."""
    held = set(chord.modifiers) - {"shift"}
    return chord.key in ("enter", "insert") or (bool(held) and str(chord) not in _ONLY_EDITS)


def is_file_manager(window: Window) -> bool:
    return bool(_FILE_MANAGERS.fullmatch(fold(window.app)))


def is_script(node: Node) -> bool:
    return any(_SCRIPT.fullmatch(fold(name)) for name in node.names)
