"""The baseline: a model with screenshots and xdotool, and nothing else.

It sends no history, so it suits an endpoint that remembers.
"""

import base64
import contextlib
import json
import time
import urllib.request
from typing import Any

from opencomputer.meter import ANSWER_TIMEOUT_S
from opencomputer.results import AgentOutcome
from opencomputer.stage import screenshot, xdotool

MAX_TURNS = 80
RULES = (
    "You operate a 1280x800 desktop from screenshots. Call `act` with any number of actions, each a list: "
    '["click",x,y], ["double",x,y],\n["triple",x,y], ["right",x,y], ["move",x,y], ["drag",x1,y1,x2,y2], '
    '["scroll",x,y,notches (negative is up)], ["type","text"], ["key","ctrl+s"] (X key names:\n'
    'Return, Escape, Tab, F2, Next), ["wait",seconds]. A new screenshot follows. '
    "End with `done` or `fail`, with arguments {}."
)
_ACT = {"name": "act", "parameters": {"type": "object", "properties": {"actions": {"type": "array"}}}}
TOOLS = [{"type": "function", "function": function} for function in (_ACT, {"name": "done"}, {"name": "fail"})]
_CLICKS = {"click": (1, 1), "double": (2, 1), "triple": (3, 1), "right": (1, 3)}  # how often, and which button
_AFTER_ACTION_S, _AFTER_TURN_S = 0.5, 1


def run_screenshot_loop(base_url: str, model: str, instruction: str) -> AgentOutcome:
    actions = 0
    for turn in range(1, MAX_TURNS + 1):
        for call in _ask(base_url, model, instruction, turn):
            if (name := call["function"]["name"]) != "act":
                return AgentOutcome(status="SUCCESS" if name == "done" else "FAIL", actions=actions)
            with contextlib.suppress(ValueError, KeyError, TypeError, IndexError):  # the next screenshot shows it
                for verb, *values in json.loads(call["function"]["arguments"])["actions"]:
                    actions += verb != "wait"
                    _perform(verb, values)
                    time.sleep(float(values[0]) if verb == "wait" else _AFTER_ACTION_S)
        time.sleep(_AFTER_TURN_S)
    return AgentOutcome(status="ABORTED", actions=actions)


def _ask(base_url: str, model: str, instruction: str, turn: int) -> list[dict[str, Any]]:
    picture = {"url": "data:image/png;base64," + base64.b64encode(screenshot()).decode()}
    shown = [{"type": "text", "text": f"turn {turn}"}, {"type": "image_url", "image_url": picture}]
    messages = [
        {"role": "system", "content": RULES},
        {"role": "user", "content": f"TASK: {instruction}"},
        {"role": "user", "content": shown},
    ]
    body = json.dumps({"model": model, "tools": TOOLS, "messages": messages}).encode()
    with urllib.request.urlopen(f"{base_url}/chat/completions", body, ANSWER_TIMEOUT_S) as reply:
        return json.load(reply)["choices"][0]["message"].get("tool_calls") or []


def _perform(verb: str, values: list[Any]) -> None:
    point = values[:2]
    if verb in _CLICKS:
        count, button = _CLICKS[verb]
        xdotool("mousemove", *values, "click", "--repeat", count, "--delay", 60, button)
    elif verb == "move":
        xdotool("mousemove", *values)
    elif verb == "drag":
        middle, pause = ((values[0] + values[2]) // 2, (values[1] + values[3]) // 2), ("sleep", 0.2)
        moves = ("mousemove", *middle, *pause, "mousemove", *values[2:], *pause)
        xdotool("mousemove", *point, "mousedown", 1, *pause, *moves, "mouseup", 1)
    elif verb == "scroll":
        xdotool("mousemove", *point, "click", "--repeat", abs(values[2]), 5 if values[2] > 0 else 4)
    elif verb == "type":
        xdotool("type", "--delay", 25, "--", values[0].replace("\n", "\r"))
    elif verb == "key":
        xdotool("key", values[0])
