"""What the commands do with no desktop."""

import contextlib
import json
import logging
import os
from unittest.mock import Mock

import pytest
from starlette.responses import JSONResponse
from starlette.routing import Route
from support.process import ROOT
from typer.testing import CliRunner

from mio_cua import AgentConfig
from mio_cua.cli.main import build_app
from mio_cua.server import discovery
from mio_cua.server.http.listener import HttpListener
from mio_cua.server.toolsets import ALL_TOOLS, resolve_name, validate_call


def command(*words):
    return CliRunner().invoke(build_app(), words)


@pytest.fixture
def sent(monkeypatch):
    """Gives the arguments of a call, or of its steps, as the running server takes them."""

    async def echo(request):
        name = resolve_name(request.path_params["name"], ALL_TOOLS)
        call = validate_call(name, await request.json(), request.query_params["folder"])
        return JSONResponse(
            {"isError": False, "content": [], "args": [c.call.args for c in call.steps] or call.call.args}
        )

    with contextlib.closing(HttpListener(0)) as listener:
        listener.start([Route("/tools/{name}", echo, methods=["POST"])])
        running = discovery.Address(port=listener.port, token=listener.token, pid=0)
        monkeypatch.setattr(discovery, "running_server", lambda: running)
        yield lambda *words: json.loads(command("call", *words, "--json").stdout)["args"]


def test_a_call_sends_its_paths_from_the_working_folder_and_the_rest_as_it_is(sent, home):
    assert sent("mio_find", "image=a.png") == {"image": str(home / "a.png")}
    assert sent("observe_scene", "image=true") == {"image": True}
    assert sent("run_task", "task=a", 'variables=["a=b"]') == {"task": "a", "variables": ["a=b"]}
    steps = [{"tool": "expect", "path": "a"}, {"tool": "find", "args": {"image": "b"}}]
    first, second = sent("act", json.dumps({"steps": steps}))
    assert (first["path"], second["image"]) == (str(home / "a"), str(home / "b"))


@pytest.mark.parametrize(
    ("words", "named"), [("hold keys=a", "hold"), ("click element_id=3", "element_id"), ("vdesk action=close", "vdesk")]
)
def test_a_call_by_itself_refuses_what_must_last(words, named):
    done = command("call", *words.split())
    assert done.exit_code == 2 and f"{named} needs a process that lasts" in done.stderr


def test_ctrl_c_outside_a_run_still_prints_one_object(monkeypatch):
    monkeypatch.setattr("mio_cua.records.history.run_folders", Mock(side_effect=KeyboardInterrupt))
    done = command("history", "--json")
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (3, "ABORTED")


def test_a_taken_port_is_told_in_the_systems_words(monkeypatch):
    monkeypatch.setattr("socket.socket.bind", Mock(side_effect=OSError(10048, "Only one usage is permitted")))
    done = command("serve")
    assert done.exit_code == 2 and "port 8765: Only one usage is permitted." in done.stderr


def test_the_set_up_installs_again_when_earlier_pins_return(home, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    import environment

    for name, value in {"VENV": home, "PINS": home / "pins", "run": (run := Mock())}.items():
        monkeypatch.setattr(environment, name, value)
    for pins, installs in (("a", True), ("a", False), ("b", True), ("a", True)):
        run.reset_mock()
        environment.PINS.write_text(pins)
        environment._install_python(development=False)
        assert run.called == installs


@pytest.mark.parametrize("name", ["~nosuchuser/x", "~$report.docx"])
def test_a_tilde_that_names_no_user_is_part_of_a_relative_name(name, home):
    assert AgentConfig(artifact_dir=name).artifact_dir == home / name
    assert AgentConfig(artifact_dir="~/x").artifact_dir == home / "x"
    assert validate_call("read_file", {"path": name}, str(home)).call.args == {"path": os.path.join(home, name)}  # noqa: PTH118
    for words in (
        ["run", "press a", "--config"],
        ["run", "--routine"],
        ["run", "--simulate-scenario"],
        ["batch", "--rows", "a.csv", "--routine"],
        ["replay"],
    ):
        assert command(*words, name).exit_code == 2, words


@pytest.mark.parametrize("name", ["run", "resume", "call", "observe", "serve", "smoke", "batch", "doctor"])
def test_verbose_logs_printable_lines_on_standard_error_alone(name, monkeypatch):
    def log_and_end(*_, **__):
        logging.getLogger("mio_cua.trace").debug("on \x1b[2J\nscreen")
        raise KeyboardInterrupt

    logger = logging.getLogger("mio_cua")
    for field in ("handlers", "propagate"):
        monkeypatch.setattr(logger, field, getattr(logger, field))
    monkeypatch.setattr("mio_cua.cli.options.settings_from", log_and_end)
    words = [name, *(["x"] if name in ("resume", "call", "batch") else [])]
    try:
        quiet, verbose = command(*words), command(*words, "-v")
    finally:
        logger.setLevel(logging.NOTSET)
    assert "mio_cua.trace on \\u001b[2J\n    screen\n" in verbose.stderr
    assert (verbose.stdout, "screen" in quiet.stderr) == ("", False)
