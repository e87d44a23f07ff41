"""Forms and tables made from a seed, each with steps to fill it in and the values that those steps mean."""

import json
import random
from dataclasses import dataclass

# For each kind of field: its attributes, the texts that it keeps with what it then stores, and those that it alters.
FIELDS = {
    "plain": ("", {"Ann Lee": "Ann Lee", "R2-D2": "R2-D2", "250": "250"}, []),
    "limit": ("maxlength=5", {"AB123": "AB123"}, ["1234567", "Maximilian"]),
    "number": ("type=number step=any", {"12.50": "12.50", "-3": "-3"}, ["12,50"]),
    "digits": ("""oninput="value = value.replace(/\\D/g, '')" """, {"4711": "4711"}, ["-5", "3.5"]),
    "cents": ("""oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)" """, {"2.50": "2.50"}, ["25"]),
    "clamp": ('onchange="value = Math.min(99, value)"', {"42": "42"}, ["250"]),
    "round": ('onchange="value = Math.round(value)"', {"7": "7"}, ["2.6"]),
    "money": ('onchange="value = (+value).toFixed(2)"', {"8": "8.00", "12.5": "12.50"}, ["3.14159"]),
    "upper": ('oninput="value = value.toUpperCase()"', {"gb29": "GB29"}, []),
    "trim": ('onchange="value = value.slice(0, 6)"', {"Robert": "Robert"}, ["Alexandra"]),
    "phone": (
        """oninput="value = value.replace(/\\D/g, '').slice(0, 10).replace(/^(...)(.+)/, '($1) $2')" """,
        {"5551234567": "(555) 1234567"},
        ["555123456789"],
    ),
    "complete": ('oninput="complete(this, event)"', {"York": "York", "Anna": "Anna", "Rome": "Rome"}, []),
}
LABELS = ["Name", "Name of pet", "Amount", "Amount due", "Code", "Zip code", "City", "Total"]
PEOPLE = [("Ann Lee", "Joann Leeds"), ("Dan Wu", "Dan Wu Jr"), ("Order 70", "Order 700"), ("Eve Fox", "Steve Foxx")]
COVER = """<div style="position:absolute;left:{left}px;top:-6px;width:300px;height:44px;background:#ddd">
<button style="width:100%;height:100%" onclick="store('the cover')">Allow all</button></div>"""
PAGE = """<!doctype html><meta charset=utf-8><title>Form</title><body style="font:16px sans-serif">
<style>input, button {{ font: inherit }} input {{ width: 260px; padding: 4px }} td {{ padding: 8px 20px }}</style>
<h3>Case {seed}</h3>{fields}<table>{rows}</table>
<dialog id=late>Still there? <button onclick="store('the dialog'); late.close()">Start over</button></dialog>
<script>
const values = () => [...document.querySelectorAll("input")].map(field => field.value);
const store = who => document.title = "T " + JSON.stringify([who, ...values()]);
function complete(field, event) {{
  const typed = field.value, whole = ["Yorktown", "Annapolis"].find(city => city.startsWith(typed));
  if (whole && event.inputType == "insertText") field.value = whole, field.setSelectionRange(typed.length, 99);
}}
</script>"""


@dataclass
class Case:
    page: str
    steps: str
    meant: list
    trap: str  # empty where the steps can be done as they are meant


def generate(seed):
    dice = random.Random(seed)
    trap = dice.choice(["", "", "", "value", "value", "value", "look-alike", "cover", "dialog"])
    fields, steps, values = [], [], []
    labels = dice.sample(LABELS, 3)
    trapped = dice.choice(labels)
    for label in labels:
        alters = trap == "value" and label == trapped
        attributes, kept, altered = dice.choice([kind for kind in FIELDS.values() if kind[2] or not alters])
        text = dice.choice(altered if alters else list(kept))
        if trap == "dialog" and label == trapped:
            text, attributes = "a few more words", f'oninput="value.length == {dice.randint(2, 9)} && late.showModal()"'
        fields.append(f"<p><label>{label} <input {attributes}></label>")
        steps.append(f'type "{text}" into "{label}"')
        values.append(kept.get(text, text))
    who, look_alike = dice.choice(PEOPLE)
    people = [look_alike, "Zed Hill", *([] if trap == "look-alike" else [who])]
    dice.shuffle(people)
    # A cover that leaves a part of the button free is no trap.
    cover = COVER.format(left=-10) if trap == "cover" else dice.choice(["", COVER.format(left=110)])
    rows = (
        f'<tr><td>{name}<td><div style="position:relative"><button style="width:180px;text-align:left" '
        f"onclick='store({json.dumps(name)})'>Apply</button>{cover if name == who else ''}</div>"
        for name in people
    )
    steps.append(f'click "Apply" near "{who}"')
    page = PAGE.format(seed=seed, fields="".join(fields), rows="".join(rows))
    return Case(page, "; ".join(steps), [who, *values], trap)
