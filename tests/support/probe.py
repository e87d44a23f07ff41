"""A Tk window that writes all that happens to it to a JSON file: python probe.py TITLE FILE GEOMETRY"""

import contextlib
import ctypes
import json
import sys
import tkinter
from pathlib import Path

title, report, geometry = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
if sys.platform == "win32":
    ctypes.windll.user32.SetProcessDpiAwarenessContext(ctypes.c_void_p(-4))
root = tkinter.Tk()
root.title(title)
root.geometry(geometry)
events, font = [], ("DejaVu Sans", 13)
entry = tkinter.Entry(root, font=font)
canvas = tkinter.Canvas(root, background="#2060e0", height=90, highlightthickness=0)


def ask():
    dialog = tkinter.Toplevel(root)
    dialog.title("Question")
    dialog.transient(root)
    dialog.geometry(f"+{root.winfo_rootx() + 60}+{root.winfo_rooty() + 60}")
    tkinter.Button(dialog, text="Dismiss", font=font, command=dialog.destroy).pack(padx=40, pady=20)


row = tkinter.Frame(root)
for caption in ("Alpha", "Bravo"):
    tkinter.Button(row, text=caption, font=font, command=lambda c=caption: events.append(c)).pack(side="left", padx=12)
tkinter.Button(row, text="Question", font=font, command=ask).pack(side="left", padx=12)
row.pack(pady=12)
entry.pack(fill="x", padx=12)
canvas.pack(fill="x", padx=12, pady=12)
right = "<Button-2>" if sys.platform == "darwin" else "<Button-3>"
for sequence, name in {"<Button-1>": "down", "<ButtonRelease-1>": "up", "<Double-1>": "double", right: "right"}.items():
    canvas.bind(sequence, lambda event, name=name: events.append([name, event.x, event.y]))
root.bind("<MouseWheel>", lambda event: events.append("wheel down" if event.delta < 0 else "wheel up"))
root.bind("<Button-5>", lambda event: events.append("wheel down"))
for sequence in ("<Control-s>", "<Control-plus>", "<Return>", "<F9>", "<Shift-Home>"):
    root.bind(sequence, lambda event, sequence=sequence: events.append(sequence))
entry.focus_set()


def write():
    place = [canvas.winfo_rootx(), canvas.winfo_rooty()]
    report.with_suffix(".part").write_text(json.dumps({"events": events, "text": entry.get(), "canvas": place}))
    with contextlib.suppress(PermissionError):  # on Windows, while it is being read
        report.with_suffix(".part").replace(report)
    root.after(30, write)


write()
root.after(120_000, root.destroy)
root.mainloop()
