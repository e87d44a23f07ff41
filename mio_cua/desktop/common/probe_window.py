"""The doctor's window. It puts what it receives in its title, and closes after a minute."""

import sys
import tkinter


def main(title: str, caption: str) -> None:
    root = tkinter.Tk()
    root.title(title)
    typed = tkinter.StringVar()
    entry = tkinter.Entry(root, textvariable=typed, font=("sans", 14))

    def clicked() -> None:
        root.title(f"{title} clicked")
        entry.focus_set()

    typed.trace_add("write", lambda *_: root.title(f"{title} clicked {typed.get()}"))
    tkinter.Button(root, text=caption, font=("sans", 14), command=clicked).pack(padx=80, pady=20)
    entry.pack(padx=20, pady=20)
    root.after(60_000, root.destroy)
    root.mainloop()


if __name__ == "__main__":
    main(*sys.argv[1:])
