"""Isolates a run with bubblewrap: its own home, /tmp, processes and loopback network, and the rest read-only."""

import sys
from collections.abc import Sequence
from pathlib import Path

from opencomputer.apps import HOME

SOURCE = Path(__file__).resolve().parents[2]
_UID = "1000"


def sandboxed(command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
    """Return the command as a user without privileges runs it. It can write to `folder`, whose `home` is its home."""
    (folder / "home").mkdir(parents=True, exist_ok=True)
    (folder / "passwd").write_text(f"user:x:{_UID}:{_UID}::{HOME}:/bin/bash\n")
    (folder / "group").write_text(f"user:x:{_UID}:\n")
    env = {
        "HOME": HOME,
        "USER": "user",
        "LOGNAME": "user",
        "LANG": "C.UTF-8",
        "PATH": f"/usr/bin:/bin:{Path(sys.executable).parent}",
        "PYTHONPATH": f"{SOURCE}:{SOURCE / 'benchmarks'}",
    }
    options: list[Sequence[object]] = [
        ("--unshare-all", "--unshare-user", "--uid", _UID, "--gid", _UID, "--cap-drop", "ALL", "--die-with-parent"),
        ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"),
        *(("--tmpfs", path) for path in ("/home", "/run", "/tmp", "/var/tmp")),
        ("--perms", "1777", "--dir", "/tmp/.X11-unix"),
        *(("--ro-bind", path, path) for path in (sys.base_prefix, sys.prefix, SOURCE, *readable)),
        *(("--ro-bind", folder / name, f"/etc/{name}") for name in ("passwd", "group")),
        ("--bind", folder, folder, "--bind", folder / "home", HOME, "--chdir", HOME, "--clearenv"),
        *(("--setenv", name, value) for name, value in env.items()),
    ]
    return ["bwrap", *(str(word) for option in options for word in option), *command]
