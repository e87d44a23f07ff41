import tkinter

from report import Report

window = tkinter.Tk()
report, font, typed = Report(window.title), ("DejaVu Sans", 13), tkinter.StringVar()
tkinter.Button(text="Press", font=font, command=lambda: report.log("click")).pack(pady=10)
row = tkinter.Frame()
tkinter.Label(row, text="Name", font=font).pack(side="left", padx=10)
(entry := tkinter.Entry(row, textvariable=typed, font=font)).pack(side="left")
row.pack(pady=10)
(canvas := tkinter.Canvas(width=420, height=160)).pack()
typed.trace_add("write", lambda *_: report.typed(typed.get()))
entry.bind("<Return>", lambda _: report.log("key"))
window.bind("<Control-k>", lambda _: report.log("chord"))
for sequence, heard in {"<Button-1>": report.down, "<ButtonRelease-1>": report.up}.items():
    canvas.bind(sequence, lambda event, heard=heard: heard(event.x, event.y, event.time))
canvas.bind("<Motion>", lambda event: report.moved(event.x, event.y))
for sequence, name in {"<Double-1>": "double-click", "<Button-3>": "right-click", "<Button-5>": "scroll"}.items():
    canvas.bind(sequence, lambda _, name=name: report.log(name))
window.bind("<F7>", lambda _: window.withdraw())
window.mainloop()
