"""The benchmark of real tasks, on a made-up checkout with one calculator task."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks/real_tasks.py"
VERIFIER = """
import json, os, socket, sys
print(json.dumps({"word": sys.argv[1], "root": os.getuid() == 0, "nets": [n for _, n in socket.if_nameindex()]}))
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark runs on Linux")


def checkout(folder, apps, checks=()):
    ids = [f"{app}_{number}" for app in apps for number in range(4)]
    for name in ids:
        (task := folder / "task_generator/tasks" / name).mkdir(parents=True)
        given = {"app": name.rpartition("_")[0], "task": "Press 7.", "verification": checks}
        (task / "task.json").write_text(json.dumps(given))
    (folder / "list.tsv").write_text("# app, id\n" + "\n".join(ids))
    return folder, folder / "list.tsv"


def harness(*words):
    return subprocess.run([sys.executable, SCRIPT, *map(str, words)], capture_output=True, text=True, check=True).stdout


def test_a_draw_covers_seven_applications_and_leaves_out_what_is_excluded(tmp_path):
    suite = checkout(tmp_path, "abcdefgh")
    (used := tmp_path / "used.tsv").write_text("a\ta_0\na\ta_1\na\ta_2\n")
    drawn = harness("run", *suite, "--draw", 7, "--list", "--exclude", used, "a_3")
    apps = [line.split()[0] for line in drawn.splitlines()]
    assert sorted(apps) == list("bcdefgh")


@pytest.mark.full
@pytest.mark.skipif(not all(map(shutil.which, ("bwrap", "galculator", "xdotool", "import"))), reason="lacks programs")
def test_a_run_is_isolated_metered_and_judged_by_all_its_checks(tmp_path):
    checks = [
        {"command": "'one word'", "key": "word", "expected": "one word"},
        {"command": "x", "eval": "not result['root'] and 'eth0' not in result['nets']"},
        {"command": "x", "key": "word", "expected": "y"},
    ]
    suite, out = checkout(tmp_path / "suite", ["galculator"], checks), tmp_path / "out"
    (verifiers := suite[0] / "verifiers/galculator").mkdir(parents=True)
    (verifiers / "galculator.py").write_text(VERIFIER)
    requests = []

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            calls = [{"name": "act", "arguments": '{"actions": [["key", "7"]]}'}, {"name": "done", "arguments": "{}"}]
            message = {"tool_calls": [{"function": call} for call in calls]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        endpoint = "--base-url", f"http://127.0.0.1:{server.server_port}/v1", "--model", "m"
        harness("run", *suite, "galculator_0", "--agent", "screenshots", *endpoint, "--out", out)

    result, (request,) = json.loads((out / "results.jsonl").read_text()), requests
    text = request["messages"][0]["content"] + "TASK: Press 7.turn 1" + json.dumps(request["tools"], separators=",:")
    assert result["judged"]["checks"] == [True, True, False]
    assert f"| screenshots | 0 of 1 | 1 | 0 | 1 | 1 | 0 | {len(text)} | 1 |" in harness("report", out)
