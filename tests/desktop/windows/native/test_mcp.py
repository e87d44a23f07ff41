import contextlib

from support.assistant import Assistant
from support.process import eventually

from mio_cua.desktop.windows.api import user32

TEXT = "你好，世界 a<b> É 😀"
VK_SHIFT = 0x10


def test_the_stdio_server_types_chinese_and_emoji_and_holds_keys(stage, home, under_wine):
    file = home / "备忘 😀.txt"
    file.write_text("", encoding="utf-8-sig")
    with contextlib.closing(Assistant.over_stdio("--input", "real", answer=True)) as assistant:
        assert file.name in assistant.do("list_dir", path=str(home)).text
        assistant.do("launch", command=f'notepad "{file}"')
        steps = [{"tool": "type", "text": TEXT}, {"tool": "key", "keys": "ctrl+s"}]
        assistant.do("act", steps=[*steps, {"tool": "expect", "path": str(file), "text": "😀"}])
        assert assistant.do("read_all").texts[-1] == file.read_text(encoding="utf-8-sig") == TEXT
        assert assistant.do("screenshot").image.width > 100
        selecting = [
            {"tool": "hold", "keys": "shift"},
            {"tool": "key", "keys": "home"},
            {"tool": "hold", "action": "up"},
        ]
        assistant.do("act", steps=[*selecting, {"tool": "key", "keys": "ctrl+c"}])
        assert assistant.do("clipboard_get").texts[-1] == TEXT
        assistant.do("hold", keys="shift")
        assert user32.GetAsyncKeyState(VK_SHIFT) < 0
        window = next(window for window in stage.desktop.windows() if "Notepad" in window.title)
    assert eventually(lambda: user32.GetAsyncKeyState(VK_SHIFT) >= 0)
    stage.desktop.close_window(window)
