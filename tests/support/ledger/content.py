"""What the ledger shows in every toolkit, under each drift. It logs whatever is activated, one line each."""

import os
from pathlib import Path

_ROWS = [
    ("Invoice 1", "Acme", "120.00"),
    ("Invoice 17", "Borealis", "75.50"),
    ("Invoice 7", "Acme", "310.25"),
    ("Invoice 71", "Cobalt", "42.00"),
    ("Invoice 8", "Acme", "310.25"),
]


def content(drift):
    """`first_rows` are look-alikes that stand in the real rows' places while those load."""
    rows = {"reordered": [_ROWS[n] for n in (4, 2, 0, 3, 1)], "removed": _ROWS[:2] + _ROWS[3:]}.get(drift, _ROWS)
    stale = [(name.replace("Invoice ", "Invoice 9"), *rest) for name, *rest in _ROWS]
    tools = [("Search", "edit-find"), ("Add", "list-add"), ("Remove", "list-remove"), ("Refresh", "view-refresh")]
    return {
        "rows": rows,
        "first_rows": stale if drift == "slow" else rows,
        "tools": {"reordered": tools[::-1], "removed": tools[:1] + tools[2:]}.get(drift, tools),
        "sections": {"reordered": ["Shipping", "Billing"], "removed": ["Billing", "Returns"]}.get(
            drift, ["Billing", "Shipping"]
        ),
        "delay_ms": 2500 * (drift == "slow"),
        "dark": drift == "dark",
    }


def log(event):
    with Path(os.environ["LEDGER_LOG"]).open("a") as file:
        print(event, file=file)
