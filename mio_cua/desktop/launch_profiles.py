"""What applications need at start: to expose their tree, to stay on a virtual desktop, and to stay offline."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

TREE_ENV = {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "ACCESSIBILITY_ENABLED": "1", "GNOME_ACCESSIBILITY": "1"}

# Files for a private home. The setting stops a download of exchange rates at start.
OFFLINE_FILES = {".config/glib-2.0/settings/keyfile": "[org/gnome/calculator]\nrefresh-interval=0\n"}
_RUNNERS = ("flatpak", "snap")


@dataclass(frozen=True)
class LaunchProfile:
    programs: str  # a pattern for the program's name
    always: tuple[str, ...] = ()
    as_root: tuple[str, ...] = ()
    # With the user's own profile, these hand the request to the copy running on the user's desktop.
    virtual: tuple[str, ...] = ()
    offline: tuple[str, ...] = ()


PROFILES = (
    LaunchProfile(
        r"chrom|\b(ms)?edge\b|brave|vivaldi",
        always=("--force-renderer-accessibility",),
        as_root=("--no-sandbox", "--test-type"),
        virtual=(
            *("--user-data-dir={profile}", "--no-first-run", "--no-default-browser-check", "--password-store=basic"),
            *("--start-maximized", "--disable-gpu", "--disable-background-networking", "--disable-component-update"),
            *("--disable-sync", "--disable-quic", "--disable-breakpad", "--disable-features=Translate"),
        ),
        offline=("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server"),
    ),
    LaunchProfile("firefox", virtual=("--profile", "{profile}"), offline=("--offline",)),
    LaunchProfile(
        "libreoffice|soffice|^lo(base|calc|draw|ffice|impress|math|writer)$",
        virtual=("-env:UserInstallation={profile_url}", "--norestore"),
    ),
)


def program_place(argv: Sequence[str]) -> int:
    """Where the application is named: desktop entries often start it through `env`, `flatpak run` or `snap run`."""
    for at, word in enumerate(argv):
        before = argv[at - 1] if at else ""
        is_option = word.startswith("-") or before in ("-u", "--unset", "-C", "--chdir") or re.match(r"\w+=", word)
        is_wrapper = Path(word).name == "env" or (Path(word).name in _RUNNERS and "run" in argv[at:])
        if not (is_wrapper or (at and (is_option or word == "run"))):
            return at
    return 0


def with_profile(argv: Sequence[str], scratch: Path | None, offline: bool) -> tuple[str, ...]:
    """The command with its program's options. `scratch` is a virtual desktop's folder for profiles."""
    at = program_place(argv)
    wrapper, program = list(argv[:at]), Path(argv[at]).name
    profile = next((profile for profile in PROFILES if re.search(profile.programs, program, re.IGNORECASE)), None)
    if not profile:
        return tuple(argv)
    options = [*profile.always, *(profile.as_root if sys.platform == "linux" and os.geteuid() == 0 else ())]
    if scratch:
        (folder := scratch / program).mkdir(exist_ok=True)
        options += [option.format(profile=folder, profile_url=folder.as_uri()) for option in profile.virtual]
        if "run" in wrapper and "flatpak" in (Path(word).name for word in wrapper):  # its sandbox has a /tmp of its own
            wrapper.insert(wrapper.index("run") + 1, f"--filesystem={folder}")
    return *wrapper, argv[at], *options, *(profile.offline if offline else ()), *argv[at + 1 :]
