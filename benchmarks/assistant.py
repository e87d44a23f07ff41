"""Gives the smoke tasks to an assistant that has one of the MCP tool sets and nothing else, and judges them.

    .venv/bin/python benchmarks/assistant.py FOLDER [compact|full|computer] [TASK...]

It writes the command FOLDER/mcp, which is the assistant's MCP client:
`mcp tools`, `mcp task`, `mcp call NAME JSON`, and `mcp done ANSWER`, which ends a task and gives the next.
"""

import contextlib
import json
import os
import socket
import sys
import tempfile
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.assistant import Assistant
from support.process import ROOT

from mio_cua import AgentConfig
from mio_cua.desktop.options import DesktopOptions
from mio_cua.runners.smoke import failed_checks, load_tasks, write_files
from mio_cua.server.mcp import mcp_server
from mio_cua.server.queue import RequestQueue
from mio_cua.server.service import ToolService

CLIENT = """#!{python}
import json, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    server.sendall(json.dumps(sys.argv[1:]).encode() + b"\\n")
    print(server.makefile(encoding="utf-8").read())
"""


class Judging(ToolService):
    """Judges the task before its desktop ends."""

    def close(self) -> None:
        self.failed = failed_checks(self.task, self.session.runtime) if self.session.is_open else ["nothing was done"]
        super().close()


def converse(listening: socket.socket, assistant: Assistant, brief: str, folder: Path, log: list[str]) -> socket.socket:
    """Until `done`, whose connection it returns."""
    while True:
        connection, _ = listening.accept()
        command, *words = json.loads(connection.makefile(encoding="utf-8").readline()) or ["task"]
        if command == "done":
            log.append(f"done: {' '.join(words)}")
            return connection
        with connection:
            connection.sendall(answer(assistant, command, words, brief, folder, log).encode())


def answer(assistant: Assistant, command: str, words: list[str], brief: str, folder: Path, log: list[str]) -> str:
    if command == "tools":
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in assistant.tools()]
        return f"{assistant.client.instructions or ''}\n{json.dumps(tools)}"
    if command != "call" or not words:
        return brief
    try:
        result = assistant.call(words[0].removeprefix("mio_"), **json.loads(" ".join(words[1:]) or "{}"))
    except (ValueError, TypeError) as error:
        return f"The arguments are not a JSON object: {error}"
    text = "[isError] " * result.is_error + result.text
    if any(block["type"] == "image" for block in result.content):
        with tempfile.NamedTemporaryFile(suffix=".png", dir=folder, delete=False) as file:
            result.image.save(file)
        text += f"\n[image: {file.name}]"
    log.append(f"{' '.join(words)}\n{text}")
    return text


def main(folder: Path, tool_set: str, only: list[str]) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["HOME"] = tempfile.mkdtemp()
    listening = socket.create_server(address := str(folder / "socket"), family=socket.AF_UNIX)
    (folder / "mcp").write_text(CLIENT.format(python=sys.executable, address=address))
    (folder / "mcp").chmod(0o755)
    waiting, passed = None, True
    for task in load_tasks([ROOT / "smoke"], only, AgentConfig()):
        with tempfile.TemporaryDirectory() as name:
            write_files(task, here := Path(name))
            settings = AgentConfig(desktop="virtual", tree=task.tree)
            service = Judging(settings, options=DesktopOptions(folder=here, private_home=True))
            service.task, host, log = task, RequestQueue(service), []
            (running := threading.Thread(target=host.run)).start()
            brief = f"TASK: {task.instruction}\nThe working folder is {here}."
            if waiting:
                with waiting:
                    waiting.sendall(brief.encode())
            with contextlib.closing(Assistant(mcp_server(host, tool_set), answer=False)) as assistant:
                waiting = converse(listening, assistant, brief, folder, log)
            host.close()
            running.join()
        Path(tempfile.gettempdir(), f"assistant-{task.id}.log").write_text("\n\n".join(log))
        errors, told = sum("\n[isError]" in entry for entry in log), sum(map(len, log))
        print(f"{task.id}: {service.failed or 'PASS'}; {len(log) - 1} calls, {errors} with isError,", end=" ")
        print(f"{told} characters, {len(assistant.questions)} questions", flush=True)
        passed &= not service.failed
    with waiting:
        waiting.sendall(b"That was the last task.")
    return passed


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]).absolute(), *sys.argv[2:3] or ["compact"], sys.argv[3:]))
