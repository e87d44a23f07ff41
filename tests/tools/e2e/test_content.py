"""Reading and reaching what is out of view through the tree, and paging wherever the tree has only a part."""

import pytest
from support.process import eventually

FROM_TREE = "read from the tree"
ROWS = [f"Order {n}\t{n * 37 % 1000}.00\t订单\tOpen" for n in range(1, 401)]
TABLE = (
    "<table cellpadding=4 width=600>"
    + "".join(
        f"<tr><td>{name}<td>{price}<td>{kind}<td><button onclick=\"log('{name}')\">{action}</button>"
        for name, price, kind, action in (row.split("\t") for row in ROWS)
    )
    + "</table>"
)
GTK_TABLE = """import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
store = Gtk.ListStore(str, str, str)
for n in range(1, 151): store.append([f"Part {n}", f"hidden {n}", f"{n % 7} in stock"])
view = Gtk.TreeView(model=store)
for index, title in enumerate(["Name", "Internal", "Stock"]):
    view.append_column(column := Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
    column.set_visible(index != 1)
view.connect("row-activated", lambda _, path, __: open(sys.argv[1], "w").write(store[path][0]))
Gtk.Window(title="Parts", child=Gtk.ScrolledWindow(child=view), default_width=400, default_height=400).show_all()
Gtk.main()"""
QT_TABLE = """import sys
from PyQt5.QtWidgets import *
app, table = QApplication([]), QTableWidget(150, 3, windowTitle="Parts")
table.setHorizontalHeaderLabels(["Name", "Internal", "Stock"])
table.setEditTriggers(table.NoEditTriggers)
table.hideColumn(1)
for n in range(1, 151):
    for column, text in enumerate([f"Part {n}", f"hidden {n}", f"{n % 7} in stock"]):
        table.setItem(n - 1, column, QTableWidgetItem(text))
table.itemDoubleClicked.connect(lambda item: open(sys.argv[1], "w").write(item.text()))
table.resize(400, 400)
table.show()
app.exec()"""


def lines(count, first=0):
    return [f"Entry number {n}" for n in range(first, count)]


def test_a_long_page_is_read_from_its_tree_as_a_person_would_read_it(rig):
    rig.open_page(
        "<h1>Orders</h1><p>See <a href=#a>the <b>terms</b></a>, then <i>sign</i>.</p>"
        "<p style='position: absolute; left: -9999px'>For screen readers</p><p hidden>Hidden</p>"
        f"{TABLE}<div>Loose words<p>A paragraph</p>More words</div><pre>if a:\n  b()</pre>"
        "<p><input aria-label=Note value=Fragile> <input type=password aria-label=PIN value=hunter2></p>"
    )
    receipt = rig.call("read_all")
    expected = ["Orders", "See the terms, then sign.", *ROWS, "Loose words", "A paragraph", "More words"]
    expected += ["if a:", "  b()", "Fragile"]
    assert (receipt.output.split("\n"), receipt.effect, FROM_TREE in receipt.detail) == (expected, "confirmed", True)


def test_a_far_row_is_jumped_to_clear_of_a_fixed_header_and_footer(rig):
    bar = "<div style='position: fixed; {}: 0; left: 0; right: 0; height: 90px; background: #ddd'>{}</div>"
    rig.open_page(
        f"{bar.format('top', 'Shop')}<div style='margin: 100px 0'>{TABLE}</div>{bar.format('bottom', 'Help')}"
    )
    receipts = [rig.do('click "Open" near "Order 377"'), rig.do('scroll to "Order 40"')]
    rig.do('click "Open" near "Order 40"')
    rig.page_shows(events=["Order 377", "Order 40"])
    assert [event.message for receipt in receipts for event in receipt.trace if "scroll down" in event.message] == []


@pytest.mark.parametrize(
    "script",
    [
        "add(0, 90); onscroll = () => { if (!window.more && scrollY + innerHeight > box.offsetHeight - 50)"
        " more = setTimeout(() => add(90, 130), 400) }",
        "box.style = 'position: relative; height: 3900px'; (onscroll = () => { box.innerHTML = '';"
        " const first = Math.max(0, Math.floor(scrollY / 30) - 30); add(first, Math.min(130, first + 90));"
        " [...box.children].forEach((row, n) => row.style = `position: absolute; top: ${(first + n) * 30}px`) })()",
    ],
    ids=["more loads at the end", "virtualised, with much to spare"],
)
def test_a_list_whose_tree_has_only_a_part_is_read_whole_by_paging(rig, script):
    rig.open_page(
        "<style>#box > * {height: 30px}</style><div id=box></div><script>function add(first, last) {"
        " for (let n = first; n < last; n++) box.insertAdjacentHTML('beforeend', `<div>Entry number ${n}</div>`) }"
        f"{script}</script>"
    )
    receipt = rig.call("read_all")
    assert (receipt.output.split("\n"), FROM_TREE in receipt.detail) == (lines(130), False)


def test_a_chat_that_stands_at_its_end_keeps_its_latest_lines(rig):
    chat = "".join(f"<p>{line}</p>" for line in lines(300))
    box = f"<div id=box style='height: 400px; overflow: auto'>{chat}</div>"
    rig.open_page(f"<h2>Team</h2>{box}<script>box.scrollTop = 1e6</script>")
    receipt = rig.call("read_all", max_chars=17 * 100)
    assert (receipt.output.split("\n"), "more above" in receipt.detail) == (lines(300, 200), True)


@pytest.mark.parametrize("program", [GTK_TABLE, QT_TABLE], ids=["gtk", "qt"])
def test_a_native_table_is_searched_and_read_without_its_hidden_column(rig, home, program):
    rig.runtime.target_window.select(rig.start("/usr/bin/python3", "-c", program, str(home / "chosen")))
    rig.do('wait for "Part 1"; double-click "Part 131"')
    assert eventually(lambda: (home / "chosen").exists() and (home / "chosen").read_text()) == "Part 131"
    receipt, rows = rig.call("read_all"), [f"Part {n}\t{n % 7} in stock" for n in range(1, 151)]
    if program == GTK_TABLE:
        assert (receipt.output.split("\n"), FROM_TREE in receipt.detail) == (rows, True)
    else:  # its tree has no scroll bar, so it is paged through, with the rows' numbers
        assert [line[line.index("Part") :] for line in receipt.output.split("\n")] == rows
