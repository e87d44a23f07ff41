"""The terminal that the person started us from."""

import select
import sys

from mio_cua.core.cancellation import CancelScope

_YES = ("y", "yes", "是", "好", "确认")


def is_attended() -> bool:
    # On Windows the null device passes for a terminal, so standard error must be one too.
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr and sys.stderr.isatty())


def ask_yes_no(question: str, scope: CancelScope, timeout_s: float) -> bool:
    """Ask, discarding what was typed before the prompt. A timeout counts as no."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
        typed = ""

        def line() -> str:
            nonlocal typed
            while msvcrt.kbhit() and not typed.endswith("\r"):
                typed += msvcrt.getwche()
            return typed if typed.endswith("\r") else ""

    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)

        def line() -> str:
            return str(sys.stdin.readline() or "\n") if select.select([sys.stdin], [], [], 0)[0] else ""

    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = scope.until(line, timeout_s)
    if not answer.endswith("\n"):
        print(file=sys.stderr)
    return answer.strip().lower() in _YES
