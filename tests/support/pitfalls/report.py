"""What both toolkits' windows share: their state goes to the file that the command line names."""

import json
import sys
from pathlib import Path

CITIES = ("Yorktown", "Annapolis")
DIALOG_AT = 40  # characters in Notes
pressed = []


def report(**values):
    draft = Path(sys.argv[1] + ".new")
    draft.write_text(json.dumps({"pressed": pressed, **values}))
    draft.replace(sys.argv[1])
    return True
