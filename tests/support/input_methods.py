"""Real input methods on the rig's desktop, switched on in every application that starts afterwards."""

import shutil
import subprocess

import pytest
from support.process import ROOT, eventually


class _Daemon:
    makes = "你好"  # of the keys "nihao "

    def __init__(self, rig, module, *command):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        self._rig = rig
        self.env = {"GTK_IM_MODULE": module, "QT_IM_MODULE": module, "XMODIFIERS": f"@im={module}"}
        rig.desktop.launcher._env.update(self.env)
        self.pid = rig.desktop._virtual.start(command, rig.desktop.env, rig.folder)

    def ask(self, *command):
        done = subprocess.run(command, env=self._rig.desktop.env, capture_output=True, text=True, timeout=20)
        return done.stdout.strip()


class Fcitx(_Daemon):
    engine = "pinyin"

    def __init__(self, rig):
        folder = shutil.copytree(ROOT / "tests/support/fcitx5", rig.folder / ".config/fcitx5", dirs_exist_ok=True)
        (folder / "profile").write_text((folder / "profile").read_text().replace("pinyin", self.engine))
        super().__init__(rig, "fcitx", "fcitx5")
        owned = ("--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", "string:org.fcitx.Fcitx5")
        assert eventually(lambda: "true" in self.ask("dbus-send", "--print-reply", *owned))

    def call(self, method, *arguments):
        where = ("--dest=org.fcitx.Fcitx5", "/controller", f"org.fcitx.Fcitx.Controller1.{method}")
        return self.ask("dbus-send", "--print-reply=literal", *where, *arguments)

    def is_on(self):
        return self.call("CurrentInputMethod") == self.engine


class FcitxRussian(Fcitx):
    """Like many of its engines, this one takes keys whatever their modifiers, so it must be switched off."""

    engine = "keyboard-ru"
    makes = "тшрфщ "


class IBus(_Daemon):
    def __init__(self, rig):
        if not shutil.which("/usr/libexec/ibus-engine-libpinyin"):
            pytest.skip("ibus-libpinyin is not installed")
        # By default the socket is named after a path in HOME. Qt's libdbus refuses a name of more than 99 bytes.
        address = f"--address=unix:tmpdir={rig.desktop._virtual.folder}"
        super().__init__(rig, "ibus", "ibus-daemon", "--xim", "--config=/usr/libexec/ibus-memconf", address)
        assert eventually(lambda: self.ask("ibus", "engine"))  # the panel chooses the first one
        assert eventually(lambda: self.ask("ibus", "engine", "libpinyin") or self.is_on())

    def is_on(self):
        return self.ask("ibus", "engine") == "libpinyin"
