"""The test plays the browser's part, since none runs under Wine."""

import contextlib
import json
import struct
import subprocess
import sys
import winreg
from pathlib import Path

import pytest
from support.process import eventually

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.browser import channel, registration
from mio_cua.desktop.browser.link import Link, Refused


def test_the_host_is_in_this_users_registry_until_it_is_removed(home, under_wine):
    registration.register(program := r"C:\程序 文件\host.exe")
    for maker in (r"Google\Chrome", r"Microsoft\Edge"):
        file = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\{maker}\NativeMessagingHosts\mio_cua.browser")
        assert json.loads(Path(file).read_bytes())["path"] == program
    registration.unregister()
    assert {registration.registered_program(place) for place in registration.places()} == {None}
    assert not channel.browser_folder().exists()


def test_the_host_relays_bytes_unchanged_through_a_named_pipe(home):
    channel.browser_folder().mkdir(parents=True)
    command = [sys.executable, "-m", "mio_cua.desktop.browser.host"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        [file] = eventually(channel.host_files, 60)
        with contextlib.closing(Link(*channel.connect(file), CancelScope(), lambda *event: None)) as link:
            for length in range(256):  # the lengths pass through the bytes of a line end and of Ctrl+Z
                answer = link.post("echo", text=(text := "你😀".ljust(length)))
                asked = json.loads(host.stdout.read(*struct.unpack("=I", host.stdout.read(4))))
                reply = {"client": asked["client"], "id": asked["id"], "result": asked["text"]}
                host.stdin.write(struct.pack("=I", len(data := json.dumps(reply, ensure_ascii=False).encode())) + data)
                host.stdin.flush()
                assert answer.result(10) == text
            with pytest.raises(Refused, match="too large"):
                link.ask("echo", text="x" * (1 << 20))
            host.stdin.close()
            assert host.wait(20) == 0 and not channel.host_files()
            with pytest.raises(ActionError, match="was lost"):
                link.ask("echo")
