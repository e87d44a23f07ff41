"""Uses the clipboard through xclip: on X11 a process must stay alive to serve a copy."""

import subprocess
from collections.abc import Mapping
from subprocess import DEVNULL, PIPE

from mio_cua.core.errors import ActionError

_TIMEOUT_S = 3
_PASSWORD_MARK = b"x-kde-passwordManagerHint"  # KeePassXC and others offer it beside the text


def get_text(env: Mapping[str, str]) -> str:
    if _PASSWORD_MARK in _xclip(env, "-out", "-target", "TARGETS").split():
        raise ActionError("The clipboard holds a password that a password manager put there, and is not read.")
    return _xclip(env, "-out").decode(errors="replace")


def set_text(env: Mapping[str, str], text: str) -> None:
    _xclip(env, "-in", data=text.encode())


def _xclip(env: Mapping[str, str], *options: str, data: bytes | None = None) -> bytes:
    argv, stdout = ["xclip", "-selection", "clipboard", *options], PIPE if data is None else DEVNULL
    try:
        done = subprocess.run(
            argv, input=data or b"", stdout=stdout, stderr=DEVNULL, env=env, timeout=_TIMEOUT_S, start_new_session=True
        )
    except FileNotFoundError:
        raise ActionError("The clipboard needs xclip.", "Install the package xclip.") from None
    except subprocess.TimeoutExpired:
        raise ActionError("The application that holds the clipboard doesn't answer.") from None
    return done.stdout or b""
