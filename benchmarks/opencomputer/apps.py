"""How each application starts: where its verifier can reach it, and with no first-run dialogs."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

HOME = Path("/home/user")


@dataclass(frozen=True)
class App:
    command: tuple[str, ...]
    title: str  # a pattern for the main window's title
    opens: Literal["file", "page", "folder", "nothing"] = "file"
    port: int | None = None  # where the verifier asks it
    # Text that is added to files of the home folder. A * stands for each folder that exists.
    settings: Mapping[str, str] = field(default_factory=dict)
    warm_up: tuple[str, ...] = ()  # a command that fills a home folder with what a first start would compute
    saved_for_judging: bool = False  # the suite presses Ctrl+S before it judges
    settle_s: float = 30  # the longest wait for it to come to rest

    def command_for(self, files: list[Path]) -> list[str]:
        targets: list[str] = []
        if self.opens == "file":
            targets = [str(file) for file in files[:1]]
        elif self.opens == "page":
            targets = [next((file.as_uri() for file in files if file.suffix == ".html"), "about:blank")]
        elif self.opens == "folder":
            targets = [os.path.commonpath([file.parent for file in files] or [HOME / "Documents"])]
        return [*self.command, *targets]


def _mozilla_preferences(values: Mapping[str, object]) -> str:
    quiet = {"datareporting.policy.dataSubmissionEnabled": False, "termsofuse.bypassNotification": True}
    return "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in {**quiet, **values}.items())


def _office_setting(path: str, name: str, value: str) -> str:
    return f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'


_OFFICE_SETTINGS = "".join(
    (
        '<?xml version="1.0" encoding="UTF-8"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">',
        _office_setting("Office.Common/Misc", "ShowTipOfTheDay", "false"),
        _office_setting("Office.Common/Misc", "FirstRun", "false"),
        _office_setting("Setup/Product", "ooSetupLastVersion", "99.9"),
        _office_setting("Office.Impress/Misc/NewDoc", "AutoPilot", "false"),
        "</oor:items>",
    )
)


def _office(program: str) -> App:
    return App(
        ("soffice", f"--{program}", "--norestore", "--nologo", "--accept=socket,host=localhost,port=2002;urp;"),
        title=f"LibreOffice {program.title()}$",
        port=2002,
        settings={".config/libreoffice/4/user/registrymodifications.xcu": _OFFICE_SETTINGS},
        warm_up=("soffice", "--headless", "--terminate_after_init"),
    )


_CHROMIUM = """chromium --remote-debugging-port=9222 --remote-allow-origins=* --user-data-dir=/tmp/chrome-test-profile
    --force-renderer-accessibility --no-sandbox --test-type --no-first-run --no-default-browser-check --disable-gpu
    --password-store=basic --disable-background-networking --disable-component-update --disable-sync"""
# With no version in its settings, Audacity turns the welcome dialog on again.
_AUDACITY = "PrefsVersion=1.1.1r1\n[Version]\nMajor=3\nMinor=2\nMicro=4\n[GUI]\nShowSplashScreen=0\n"
_FIREFOX = {"browser.aboutwelcome.enabled": False, "browser.shell.checkDefaultBrowser": False}
_THUNDERBIRD = {
    "mail.shell.checkDefaultClient": False,
    "mail.rights.version": 99,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
}

APPS = {
    "audacity": App(
        ("audacity",),
        title=r"^(?!Audacity is starting)",
        settings={".audacity-data/audacity.cfg": _AUDACITY},
        saved_for_judging=True,
    ),
    "chrome": App(tuple(_CHROMIUM.split()), title="Chromium$", opens="page", port=9222),
    "firefox": App(
        ("firefox-esr", "--marionette", "--profile", f"{HOME}/.mozilla/firefox/main.default"),
        title="Firefox",
        opens="page",
        port=2828,
        settings={".mozilla/firefox/main.default/user.js": _mozilla_preferences(_FIREFOX)},
    ),
    "galculator": App(("galculator",), title="galculator", opens="nothing"),
    "gedit": App(("gedit",), title="gedit$"),
    "gimp": App(
        ("gimp", "--no-splash", "-b", '(plug-in-script-fu-server RUN-NONINTERACTIVE "127.0.0.1" 10008 "")'),
        title="GIMP$|^GNU Image",
        port=10008,
        warm_up=("gimp", "--no-interface", "-b", "(gimp-quit 0)"),
        saved_for_judging=True,
    ),
    "inkscape": App(("inkscape",), title="- Inkscape$", saved_for_judging=True),
    **{f"libreoffice_{program}": _office(program) for program in ("calc", "draw", "impress", "writer")},
    "pcmanfm": App(("pcmanfm",), title="", opens="folder"),
    "thunderbird": App(
        ("thunderbird", "--offline"),
        title="Thunderbird$",
        opens="nothing",
        settings={".thunderbird/*/user.js": _mozilla_preferences(_THUNDERBIRD)},
    ),
    # The suite makes HTTP the only interface, which leaves no window to operate.
    "vlc": App(
        ("vlc", "--extraintf=http", "--http-port=8080", "--http-password=secret"),
        title="VLC media player$",
        port=8080,
        settings={
            ".config/vlc/vlcrc": "[qt]\nqt-privacy-ask=0\nqt-video-autoresize=0\n",
            ".asoundrc": "pcm.!default { type null }\n",  # with no sound device there is no volume to set
        },
        settle_s=2,
    ),
}
