"""Makes the applications that the tests expect the default ones, whatever else is installed."""

import re
from pathlib import Path

_SYSTEM = ("/usr/local/share", "/usr/share")
_DEFAULTS = {
    "org.xfce.mousepad.desktop;mousepad.desktop": ["text/plain", "text/markdown", "text/x-log"],
    "thunar.desktop": ["inode/directory"],
    "chromium.desktop": ["text/html", "x-scheme-handler/http", "x-scheme-handler/https"],
}


def pin_applications(folder):
    """Returns the variables that put the folder before the system's own. They hold in a run's private home too."""
    lines = [f"{mime}={entries}" for entries, types in _DEFAULTS.items() for mime in types]
    (folder / "mimeapps.list").write_text("\n".join(["[Default Applications]", *lines, ""]))
    (folder / "applications").mkdir()
    # No file type names the default calculator, so the others lose their category. They still open by name.
    for entry in (path for data in reversed(_SYSTEM) for path in Path(data, "applications").glob("*.desktop")):
        original = entry.read_text(encoding="utf-8", errors="replace") if entry.exists() else ""
        if entry.name == "galculator.desktop":
            changed = original.replace("\nCategories=", "\nCategories=Calculator;")
        else:
            changed = re.sub(r"(?m)^(Categories=.*)\bCalculator\b;?", r"\1", original)
        if changed != original:
            (folder / "applications" / entry.name).write_text(changed, encoding="utf-8")
    return {"XDG_CONFIG_DIRS": f"{folder}:/etc/xdg", "XDG_DATA_DIRS": ":".join([str(folder), *_SYSTEM])}
