"""A chat that is drawn on a canvas, so that no tree tells its text."""

import json
import random

_PAGE = """<!doctype html><meta charset=utf-8><title>Chat</title><body style="margin:0;overflow:hidden">
<canvas id=view style="display:block"></canvas><script>
const all = MESSAGES, options = OPTIONS, pen = view.getContext("2d"), TOP = 56, LEFT = 220, ROW = options.row;
let loaded = options.lazy ? 60 : all.length, fromEnd = 0, loading = false;
const room = () => innerHeight - TOP - 64, most = () => Math.max(0, loaded * ROW - room());
function draw() {
  view.width = innerWidth; view.height = innerHeight; pen.font = "16px sans-serif"; pen.textBaseline = "middle";
  pen.fillStyle = "#f3f3f3"; pen.fillRect(0, 0, view.width, view.height);
  all.forEach(([mine, text], n) => {
    const y = Math.round(TOP + room() + fromEnd - (all.length - n) * ROW), width = pen.measureText(text).width + 24;
    if (n < all.length - loaded || y < -ROW || y > innerHeight) return;
    const x = mine ? view.width - 40 - width : LEFT + 20;
    pen.fillStyle = mine ? "#a5e887" : "#fff"; pen.beginPath(); pen.roundRect(x, y + 4, width, ROW - 8, 6); pen.fill();
    pen.fillStyle = "#111"; pen.fillText(text, x + 12, y + ROW / 2);
  });
  pen.fillStyle = "#e4e4e8";
  pen.fillRect(0, 0, view.width, TOP); pen.fillRect(0, 0, LEFT, view.height);
  pen.fillRect(0, TOP + room(), view.width, 64);
  pen.fillStyle = "#222"; pen.fillText("Weekend plans", LEFT + 20, 28);
  pen.fillText("Write a message", LEFT + 20, TOP + room() + 32);
  ["Family", "Weekend plans", "Book club", "Neighbours", "Work"]
    .forEach((name, n) => pen.fillText(name, 20, 90 + n * 64));
  pen.fillStyle = "#aaa"; pen.fillRect(view.width - 10, TOP + (room() - 30) * (1 - fromEnd / (most() || 1)), 6, 30);
}
view.onwheel = event => {
  event.preventDefault();
  fromEnd = Math.max(0, Math.min(most(), fromEnd + options.notch * Math.round(event.wheelDeltaY / 120)));
  if (fromEnd == most() && loaded < all.length && !loading) {
    loading = true;
    setTimeout(() => { loaded = Math.min(all.length, loaded + 60); loading = false; draw() }, 600);
  }
  draw();
};
onresize = () => { fromEnd = Math.round(most() * options.up); draw() }; onresize();
</script>"""
_WORDS = (
    "meet lunch today train ticket garden coffee later bring the keys please thanks around seven book market".split()
)
_STOCK = ("Sounds good", "ok", "Thanks", "See you there", "好的")


def messages(count, seed=1, runs=()):
    """Pairs of a side and a text. Many are stock replies, and `runs` are (start, length) of one over again."""
    pick, made = random.Random(seed), []
    for number in range(count):
        own = f"{' '.join(pick.sample(_WORDS, pick.randint(2, 6))).capitalize()} {number}"
        again = made and pick.random() < 0.1
        made.append(made[-1] if again else (pick.random() < 0.5, pick.choice(_STOCK) if pick.random() < 0.3 else own))
    for start, length in runs:
        made[start : start + length] = [(False, "Are you there")] * length
    return made


def chat_page(made, row=40, notch=120, up=0, lazy=False):
    """It opens `up` of the way from its end to its top."""
    options = {"row": row, "notch": notch, "up": up, "lazy": lazy}
    return _PAGE.replace("MESSAGES", json.dumps(made)).replace("OPTIONS", json.dumps(options))
