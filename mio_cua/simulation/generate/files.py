"""What a run found out about files and the clipboard, which is all that a scenario can hold of them."""

import posixpath
from typing import Any

from mio_cua.core.patterns import ANY, ELLIPSIS, NUMBER
from mio_cua.core.textmatch import contains_text
from mio_cua.engine.calls import Receipt
from mio_cua.simulation.sandbox import full_name

_UNSEEN = object()


class FileFacts:
    def __init__(self, folder: str, home: str, start: dict[str, Any]) -> None:
        self._folder, self._home = folder, home
        self.cause = start  # the scenario itself, and then the last action that could have changed a file
        self._known: dict[str, str | None] = {}
        self._made: set[str] = set()  # by the file tools, which will make them again
        self._clipboard: str | None = None

    def learn(self, tool: str, args: dict[str, Any], receipt: Receipt) -> None:
        path, output, offset = str(args.get("path") or ""), receipt.output or "", int(args.get("offset") or 0)
        if tool == "read_value":
            line = args.get("pattern", ANY).removeprefix(ELLIPSIS).replace(NUMBER, ANY).replace(ANY, output, 1)
            if path:
                self.proved({"path": path, "text": line})
            elif args.get("clipboard"):
                self._on_clipboard(line)
        elif tool == "expect" and path:
            self.proved(args)
        elif tool == "read_file":
            self._saw(path, (self._known.get(self._full(path)) or "")[:offset] + output)
        elif tool in ("list_dir", "search_files"):
            self._exists(f"{path}/")
            for name in output.splitlines():
                self._exists(name if tool == "search_files" else f"{path}/{name}")
        elif tool == "clipboard_get":
            self._on_clipboard((self._clipboard or "")[:offset] + output)
        elif tool == "clipboard_set":
            self._clipboard = str(args.get("text"))
        else:
            self._learn_of_change(tool, args, receipt.data.paths)

    def _learn_of_change(self, tool: str, args: dict[str, Any], written: list[str]) -> None:
        taken = {"move_file": [args.get("src")], "move_files": args.get("files"), "delete_file": [args.get("path")]}
        for source in map(str, taken.get(tool) or ()):
            self._exists(source)
            self._made.add(self._full(source))
        if tool == "move_file":
            self._exists(posixpath.dirname(self._full(written[0])) + "/")
        self._made.update(map(self._full, written))

    def proved(self, evidence: dict[str, Any]) -> None:
        """The least that makes the evidence true."""
        path, text = str(evidence["path"]), str(evidence.get("text") or "")
        content = self._known.get(self._full(path)) or ""
        if evidence.get("absent"):
            self._saw(path, (content.replace(text, "") if content else None) if text else None)
        elif not text:
            self._exists(path)
        elif not contains_text(content, text, exact=True):
            self._saw(path, f"{content}\n{text}".lstrip("\n"))

    def _exists(self, path: str) -> None:
        name = self._full(path)
        inside = any(other.startswith(f"{name}/") and there is not None for other, there in self._known.items())
        if self._known.get(name) is None and not inside and name != self._full("."):
            self._saw(path, "")

    def _saw(self, path: str, content: str | None) -> None:
        name = self._full(path)
        made = any(name == own or name.startswith(f"{own}/") for own in self._made)
        if not made and self._known.get(name, _UNSEEN) != content:
            self._known[name] = content
            shown = name.removeprefix(self._full(".").rstrip("/") + "/") + "/" * path.endswith(("/", "\\"))
            self.cause.setdefault("files", {})[shown] = content

    def _on_clipboard(self, text: str) -> None:
        if text != self._clipboard:
            self.cause["clipboard"] = self._clipboard = text

    def _full(self, path: str) -> str:
        return full_name(path, self._folder, self._home)
