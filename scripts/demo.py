"""Sets mio-cua up, has it work a real calculator, and shows the run as a page. It needs no API key.

On Linux the calculator is on a virtual desktop.
"""

import os
import sys
import webbrowser

from environment import DESKTOP, ROOT, prepare, run, tool

ON_LINUX = ("virtual", 'open galculator; click "1"; click "2"; click "3"; type "*456"; click "="; expect "56088"')
ELSEWHERE = ("current", 'open calculator; type "123*456"; press enter; expect "56088"')
PAGE = ROOT / ".cache" / "demo.html"

if __name__ == "__main__":
    prepare(DESKTOP, development=False)
    linux = sys.platform == "linux"
    run(tool("mio-cua"), "run", "--provider", "steps", "--desktop", *(ON_LINUX if linux else ELSEWHERE))
    run(tool("mio-cua"), "replay", "last", "--html", str(PAGE))
    if sys.stdout.isatty() and (not linux or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
        webbrowser.open(PAGE.as_uri())
