from mio_cua.core.trace import note, timed, tracing


def test_a_trace_is_redacted_and_bounded_and_keeps_both_ends():
    with tracing(lambda text: text.replace("secret", "***")) as trace, timed("total"):
        for number in range(1000):
            note("wait", f"secret {number}")
            note("wait", f"secret {number}")
    note("wait", "outside any action")
    messages = [event.message for event in trace.events]
    assert (messages[:2], messages[-1], len(messages)) == (["*** 0", "*** 1"], "*** 999", 120)
    assert messages.count("(events left out)") == 1 and list(trace.timings_ms) == ["total"]
