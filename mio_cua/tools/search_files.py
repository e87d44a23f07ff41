"""Searching a folder for files, by name or by their text."""

import fnmatch
import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from mio_cua.core.decoding import Encoding, UnknownEncoding
from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.user_files import MAX_FILE_BYTES, read_text
from mio_cua.desktop.options import is_hidden
from mio_cua.engine.spec import file_spec
from mio_cua.engine.tool import ToolContext, ToolResult
from mio_cua.guard.paths import is_key_store
from mio_cua.tools.files import FilePath, PlainText, TextTool, encodable

_MAX_SEARCHED = 50_000


class SearchFiles(TextTool):
    """Find files under a folder by name (a part, or with *), extension, or pattern: plain text that they hold."""

    spec = file_spec(name="search_files", kind="read", verb="read")

    path: FilePath
    name: PlainText = ""
    ext: PlainText = ""
    pattern: PlainText = ""
    max_results: int = Field(50, ge=1, le=1000)
    encoding: Encoding | None = None

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        root = ctx.paths.locate(self.path)
        next(root.iterdir(), None)  # a missing folder is an error, not an empty result
        found: list[str] = []
        unread: list[str] = []
        for count, path in enumerate(_files_under(ctx, root)):
            try:
                if self._matches(ctx, path):
                    found.append(encodable(str(path)))
            except UnknownEncoding:
                unread.append(encodable(path.name))
            if len(found) > self.max_results or count >= _MAX_SEARCHED:
                return ToolResult(True, tr("there is more; narrow the search"), "\n".join(found[: self.max_results]))
        doubt = tr(
            "files that were not searched, as they need `encoding`: {count}, such as {names}",
            count=len(unread),
            names=", ".join(unread[:3]),
        )
        return ToolResult(True, "" if found else tr("none"), "\n".join(found), (doubt,) if unread else ())

    def _matches(self, ctx: ToolContext, path: Path) -> bool:
        name, wanted = path.name.lower(), self.name.lower()
        if not (wanted in name or fnmatch.fnmatchcase(name, wanted)):
            return False
        if self.ext and not name.endswith("." + self.ext.lower().lstrip("*.")):
            return False
        if not self.pattern:
            return True
        # ASCII is the same in every code page, so for that any one will do.
        encoding = self.named_encoding(ctx) or ("latin_1" if self.pattern.isascii() else None)
        if is_key_store(name) or (path.is_symlink() and not _may_read(ctx, path)):
            return False
        # Its folder has been checked. The whole check costs more than the read, so only a find gets it.
        try:
            text = read_text(path, MAX_FILE_BYTES, encoding)
        except UnknownEncoding:
            if _may_read(ctx, path):
                raise
            return False
        except UsageError:  # not text, or too large
            return False
        return self.pattern.casefold() in ctx.redactor(text).casefold() and _may_read(ctx, path)


def _may_read(ctx: ToolContext, path: Path) -> bool:
    try:
        return not (
            ctx.paths.risk(str(path)) if path.is_symlink() else ctx.paths.protection(ctx.paths.locate(str(path)))
        )
    except ActionError:
        return False


def _files_under(ctx: ToolContext, root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        inside = sorted(Path(folder, name) for name in folders)
        folders[:] = [path.name for path in inside if not ctx.paths.protection(path) and not ctx.paths.is_ours(path)]
        for name in sorted(files):
            ctx.scope.check()
            if not is_hidden(path := Path(folder, name)):
                yield path
