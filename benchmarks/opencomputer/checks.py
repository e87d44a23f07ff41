"""Judges a task by running the checkout's verifier for each of its checks."""

import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from opencomputer.stage import SYSTEM_PYTHON
from opencomputer.suite import Check

_TIMEOUT_S = 120


class Verdict(BaseModel):
    check: Check
    passed: bool
    answer: Any = None
    crash: str | None = None  # why the verifier gave no answer


def judge(verifier: Path, check: Check) -> Verdict:
    command = [SYSTEM_PYTHON, "-E", str(verifier), *shlex.split(check.command)]
    try:
        ended = subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT_S, check=False)
        answer = json.loads(ended.stdout)
    except subprocess.TimeoutExpired as error:
        return Verdict(check=check, passed=False, crash=str(error))
    except ValueError:
        return Verdict(check=check, passed=False, crash=(ended.stderr or ended.stdout)[-500:] or "no output")
    return Verdict(check=check, passed=_holds(check, answer), answer=answer)


def _holds(check: Check, answer: Any) -> bool:
    try:
        return bool(
            eval(check.eval, {"result": answer, "json": json})
            if check.eval
            else answer.get(check.key) == check.expected
        )
    except Exception:  # the checkout's expressions assume an answer of the right shape
        return False
