"""The file tools. None overwrites or deletes without a yes, and no move overwrites at all."""

import os
import shutil
from abc import abstractmethod
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
from send2trash import send2trash

from mio_cua.core.decoding import Encoding
from mio_cua.core.errors import ActionError, PartialInputError, UsageError
from mio_cua.core.file_edits import append, encoded, overwrite, write_whole
from mio_cua.core.folders import real
from mio_cua.core.messages import tr
from mio_cua.core.user_files import MAX_FILE_BYTES, read_text
from mio_cua.desktop.common.trash import trash_takes
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.spec import Arg, file_spec
from mio_cua.engine.tool import DONE, PAGE_CHARS, UNDONE, Reconciliation, Tool, ToolContext, ToolResult, paginate
from mio_cua.guard.paths import Paths
from mio_cua.scene.graph import Node, Scene

FilePath = Annotated[str, Arg.PATH]
PlainText = Annotated[str, Arg.TEXT]


class _FileTool(Tool):
    def run(self, ctx: ToolContext) -> ToolResult:
        try:
            return self.run_on_files(ctx)
        except OSError as error:
            raise ActionError("{path}: {why}.", path=error.filename or "", why=error.strerror or error) from None
        except UsageError as error:
            raise ActionError("{why}", why=error) from None

    @abstractmethod
    def run_on_files(self, ctx: ToolContext) -> ToolResult: ...


class TextTool(_FileTool):
    def named_encoding(self, runtime: Runtime) -> str | None:
        return vars(self)["encoding"] or runtime.settings.encoding


class ListDir(_FileTool):
    """List a folder. Folders end in /."""

    spec = file_spec(name="list_dir", kind="read", verb="read")

    path: FilePath
    offset: int = Field(0, ge=0)

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        entries = sorted(ctx.paths.locate(self.path).iterdir(), key=lambda path: (not path.is_dir(), path.name))
        return paginate(encodable("\n".join(f"{e.name}/" if e.is_dir() else e.name for e in entries)), self.offset)


class MakeDir(_FileTool):
    """Make a folder, with its parents."""

    spec = file_spec(name="make_dir", kind="write", verb="make the folder", destructive=False, idempotent=True)

    path: FilePath

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        path = ctx.paths.locate(self.path)
        existed = path.is_dir()
        path.mkdir(parents=True, exist_ok=True)
        return ToolResult(True, tr("it was so already") if existed else str(path), paths=(path,))


class _Mover(_FileTool):
    @abstractmethod
    def moves(self, paths: Paths) -> list[tuple[Path, Path]]: ...

    def reconcile(self, runtime: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
        sources = [os.path.lexists(source) for source, _ in self.moves(runtime.paths)]
        has_arrived = not any(sources) and os.path.lexists(runtime.paths.locate(vars(self)["dest"]))
        if all(sources):
            return UNDONE
        return DONE if has_arrived else super().reconcile(runtime, before, node)

    def risk(self, ctx: ToolContext) -> str | None:
        """Check each source's folder too: a link is moved from its own folder, wherever it leads."""
        return ctx.paths.risk(*(str(path) for old, new in self.moves(ctx.paths) for path in (old, old.parent, new)))

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        return _move(ctx, self.moves(ctx.paths))


class MoveFile(_Mover):
    """Move or rename a file or folder."""

    spec = file_spec(name="move_file", kind="write", verb="move")

    src: FilePath
    dest: FilePath

    def moves(self, paths: Paths) -> list[tuple[Path, Path]]:
        source, destination = paths.locate(self.src), paths.locate(self.dest)
        into_folder = destination.is_dir() or self.dest.endswith(("/", os.sep))
        return [(source, destination / source.name if into_folder else destination)]


class MoveFiles(_Mover):
    """Move files, each by its path with no *, into a folder."""

    spec = file_spec(name="move_files", kind="write", verb="move")

    files: Annotated[list[str], Arg.PATH] = Field(min_length=1, max_length=1000)
    dest: FilePath

    def moves(self, paths: Paths) -> list[tuple[Path, Path]]:
        folder = paths.locate(self.dest)
        return [(source, folder / source.name) for source in map(paths.locate, self.files)]


def _move(ctx: ToolContext, moves: list[tuple[Path, Path]]) -> ToolResult:
    """Make the moves, once all of them have been checked."""
    taken: set[Path] = set()
    for source, destination in moves:
        source.lstat()
        if os.path.lexists(destination) or destination in taken:
            raise ActionError("{path} exists, and a move never overwrites.", path=destination)
        if ctx.paths.is_ours(destination) or ctx.paths.contains_ours(source):
            raise ActionError("mio-cua's own settings and records are out of the file tools' reach.")
        taken.add(destination)
    for done, (source, destination) in enumerate(moves):
        ctx.scope.check()
        try:
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, destination)
        except OSError as error:
            raise PartialInputError(
                "{why}. Only {count} of {total} were moved.", why=error, count=done, total=len(moves)
            ) from None
    paths = tuple(destination for _, destination in moves)
    return ToolResult(True, str(paths[0] if len(paths) == 1 else paths[0].parent), paths=paths)


class ReadFile(TextTool):
    """Read a text file."""

    spec = file_spec(name="read_file", kind="read", verb="read")

    path: FilePath
    max_chars: int = Field(PAGE_CHARS, ge=1, le=100_000)
    offset: int = Field(0, ge=0)
    encoding: Encoding | None = None

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        text = read_text(ctx.paths.locate(self.path), MAX_FILE_BYTES, self.named_encoding(ctx))
        return paginate(ctx.redactor(text), self.offset, self.max_chars)


class WriteFile(TextTool):
    """Write a text file. mode write with allow_overwrite replaces one, if the person agrees."""

    spec = file_spec(name="write_file", kind="write", verb="write", summary_args=("path", "mode"))

    path: FilePath
    content: PlainText
    mode: Literal["create", "append", "write"] = "create"
    allow_overwrite: bool = False
    encoding: Encoding | None = None

    def risk(self, ctx: ToolContext) -> str | None:
        path = ctx.paths.locate(self.path)
        if self.mode == "append" or not os.path.lexists(path):
            return super().risk(ctx)
        if self.mode == "create" or not self.allow_overwrite:
            raise ActionError("{path} exists.", "To replace it, give mode write and allow_overwrite.", path=path)
        return tr("it overwrites {path}", path=real(path))

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        path = real(ctx.paths.locate(self.path))
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            write_whole(path, encoded(self.content, self.encoding or "utf_8", path), new=True)
        elif self.mode == "append":
            append(path, self.content, self.named_encoding(ctx))
        elif self.mode == "write" and self.allow_overwrite and path.is_file():
            overwrite(path, encoded(self.content, self.encoding or "utf_8", path))
        else:
            raise ActionError("{path} exists.", "To replace it, give mode write and allow_overwrite.", path=path)
        return ToolResult(True, str(path), paths=(path,))

    def reconcile(self, runtime: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
        path = runtime.paths.locate(self.path)
        content = read_text(path, MAX_FILE_BYTES, self.named_encoding(runtime)) if path.exists() else None
        if self.mode == "append" and content is not None and content.endswith(self.content):
            return super().reconcile(runtime, before, node)
        return DONE if content == self.content else UNDONE


class DeleteFile(_FileTool):
    """Move a file or folder to the trash, if the person agrees."""

    spec = file_spec(name="delete_file", kind="write", verb="delete")

    path: FilePath = Field(min_length=1)

    def risk(self, ctx: ToolContext) -> str | None:
        path = ctx.paths.locate(self.path)
        if ctx.paths.contains_ours(path):
            raise ActionError("mio-cua's own settings and records are out of the file tools' reach.")
        if not os.path.lexists(path):
            raise ActionError("{why}", why=tr("nothing at {path}", path=path))
        if not trash_takes(path):
            raise ActionError(
                "The Recycle Bin wouldn't take {path}, so it would be deleted for good.",
                "Move it to another folder instead; a person can delete it.",
                path=path,
            )
        return tr("it moves {path} to the trash", path=real(path.parent) / path.name)

    def reconcile(self, runtime: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
        return UNDONE if os.path.lexists(runtime.paths.locate(self.path)) else DONE

    def run_on_files(self, ctx: ToolContext) -> ToolResult:
        send2trash(path := ctx.paths.locate(self.path))
        if os.path.lexists(path):
            raise PartialInputError("{path} exists.", path=path)
        return ToolResult(True, str(path))


def encodable(text: str) -> str:
    """Replace the surrogates of a file name in another encoding, which JSON can't carry."""
    return text.encode(errors="replace").decode()
