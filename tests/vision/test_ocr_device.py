"""Choosing between the CPU and an accelerator, which is played here by a wrapper round the CPU's session."""

from types import SimpleNamespace

import pytest

from mio_cua.vision import runtime
from mio_cua.vision.ocr import default_model

MODEL = default_model()
GPU = "DmlExecutionProvider"


@pytest.mark.parametrize(
    ("trait", "chosen"), [("fast", GPU), ("slow", runtime.CPU), ("wrong", runtime.CPU), ("broken", runtime.CPU)]
)
def test_an_accelerator_is_used_only_where_it_is_right_and_faster_and_is_tried_once(monkeypatch, trait, chosen):
    cpu, clock, opened = runtime.open_model(MODEL), [0], []

    def session(model, provider=runtime.CPU):
        def run(*arguments):
            clock[0] += 1 if provider == GPU and trait != "slow" else 5
            return [result * (provider != GPU or trait != "wrong") for result in cpu.run(*arguments)]

        opened.append(provider)
        if provider == GPU and trait == "broken":
            raise RuntimeError("no device")
        return SimpleNamespace(run=run, get_providers=lambda: [provider])

    monkeypatch.setattr(runtime, "open_model", session)
    monkeypatch.setattr(runtime, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    assert [runtime._choice(MODEL, GPU), runtime._choice(MODEL, GPU), opened.count(GPU)] == [chosen, chosen, 1]
