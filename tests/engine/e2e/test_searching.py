"""Searching and reading by scrolling, judged by where the page or application says that it stands."""

import html
import shutil

import pytest
from support.process import eventually
from support.scrollers import GTK_FORM, PLACES, QT_FORM, box, paragraphs, pdf, rows, virtual_list

from mio_cua.config.timeouts import TIMEOUTS

ENDLESS = """<div id=feed style="height: 400px; overflow: auto"></div><script>let n = 0;
const more = () => { while (feed.scrollHeight < feed.scrollTop + 1500) feed.innerHTML += `<p>Story ${++n}` };
feed.onscroll = more; more()</script>"""
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400"><rect width="200" height="99"/></svg>'
both_ways = pytest.mark.parametrize("tree", [True, False], ids=["tree", "pixels"])


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.fixture
def service(rig, tree):
    rig.configure(tree=tree)
    return rig


@both_ways
def test_a_virtual_list_is_searched_and_read_whole(service):
    service.open_page(virtual_list(36) + PLACES, "Parcel 3")
    service.do('scroll to "Parcel 27"; click "Track" near "Parcel 27"')
    service.page_shows(events=["Parcel 27"])
    receipt = service.call("read_all")
    assert receipt.output.split("\n") == [f"{name}\tTrack" for name in rows("Parcel", 36)]
    assert (receipt.effect, receipt.doubts) == ("confirmed", [])


@pytest.mark.parametrize("tree", [True, full(False)])
def test_an_endless_feed_is_given_up_at_the_deadline_and_put_back(service, monkeypatch):
    monkeypatch.setattr(TIMEOUTS, "search", 3)
    monkeypatch.setattr(TIMEOUTS, "read_all", 3)
    service.open_page(ENDLESS + PLACES, "Story 2")
    receipt = service.call("scroll", until="The end")
    assert receipt.effect == "failed" and "cut short after 3 s" in receipt.detail
    service.page_shows(places="0 0")
    receipt = service.call("read_all", direction="down")
    assert receipt.effect != "confirmed" and "cut short" in receipt.doubts[0]
    assert service.call("read_all", offset=8).doubts == receipt.doubts


@pytest.mark.parametrize(
    ("form", "tree"),
    [(GTK_FORM, True), (QT_FORM, False), full(GTK_FORM, False), full(QT_FORM, True)],
    ids=["GTK", "Qt from pixels", "GTK from pixels", "Qt"],
)
def test_a_search_changes_no_value_that_passes_under_the_wheel(service, home, form, tree):
    (home / "form.py").write_text(form)
    (log := home / "log").touch()
    service.runtime.target_window.select(service.start("/usr/bin/python3", str(home / "form.py"), str(log)))
    service.do('wait for "Setting 2"; scroll down 2')
    assert (start := service.look().window.title) != "Form at 0"
    assert service.call("scroll", until="Nothing").effect == "failed"
    assert service.look().window.title == start
    service.do('click "Finish"' if tree else 'scroll to "Setting 24"')
    assert eventually(lambda: log.read_text() == ("finished\n" if tree else "")), log.read_text()


@pytest.mark.full
@both_ways
def test_a_search_goes_on_over_rows_that_are_all_alike_and_past_a_header_that_stays(service):
    same = "<div style='height: 30px'>No change</div>" * 50
    service.open_page(f"<body style='margin: 0'>{same}<p>Disk replaced</p>", "No change")
    service.do('scroll to "Disk replaced"')
    header = "<div style='position: fixed; top: 0; right: 30px'>Annual report</div>"
    service.open_page(f"{header}{paragraphs(rows('Clause', 12))}<p style='margin-top: 1500px'>Signed</p>", "Clause 2")
    assert service.call("read_all").output.endswith("Signed")


@pytest.mark.full
@both_ways
def test_of_two_lists_each_is_found_and_a_read_names_the_other(service):
    apples, pears = rows("Apple", 20), rows("Williams pear", 24)
    service.open_page(
        f"<div style='display: flex; gap: 40px'>{box('a', apples)}{box('b', pears, '')}</div>{PLACES}", "Apple 3"
    )
    service.do('scroll to "Williams pear 22"')
    assert service.page_state()["places"].startswith("0 0 ")
    receipt = service.call("read_all")
    assert receipt.output.split("\n") == pears
    assert [doubt[:20] for doubt in receipt.doubts] == ['the area with "Apple']
    receipt = service.call("read_all", target="Apple 4")
    assert (receipt.output.split("\n"), receipt.doubts) == (apples, [])


@pytest.mark.full
@both_ways
def test_lists_within_a_page_that_scrolls_too(service, monkeypatch):
    monkeypatch.setattr(TIMEOUTS, "search", 200)
    entries, middle = rows("Entry", 20), paragraphs(rows("Middle", 25))
    service.open_page(
        f"<h1>Report</h1>{box('a', entries)}{middle}{box('b', rows('Deep', 20))}{middle}{PLACES}", "Entry 1"
    )
    assert service.call("scroll", until="Nothing").effect == "failed"
    service.page_shows(places="0 0 0")
    assert service.call("read_all", target="Entry 2").output.split("\n") == entries
    assert service.page_state()["places"].startswith("0 ")
    service.do('scroll to "Deep 19"')
    assert "scrolls by itself" in " ".join(service.call("read_all").doubts)


@pytest.mark.full
@both_ways
def test_a_frame_is_searched_and_read_and_a_wide_table_says_that_it_is(service):
    tickets = rows("Ticket", 25)
    inner = html.escape(f"<body style='font: 16px sans-serif'>{paragraphs(tickets)}")
    service.open_page(f'<h1>Portal</h1><iframe width=400 height=300 srcdoc="{inner}"></iframe>', "Ticket 2")
    service.do('scroll to "Ticket 17"')
    receipt = service.call("read_all")
    assert (receipt.output.split("\n"), receipt.doubts) == (tickets, [])
    cells = "".join("<tr>" + "".join(f"<td>{word}" for word in rows(name, 30)) for name in ("North", "South", "West"))
    service.open_page(f"<table cellpadding=12 style='white-space: nowrap'>{cells}</table>", "South 2")
    assert "sideways" in " ".join(service.call("read_all").doubts)


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("evince"), reason="needs evince")
@both_ways
def test_a_pdf_that_has_just_been_opened_is_read_across_its_empty_stretches(service, home):
    pages = [rows("First page clause", 3), rows("Second page clause", 8)]
    (home / "two.pdf").write_bytes(pdf(pages))
    service.do('open "evince two.pdf"')
    receipt = service.call("read_all")
    assert (receipt.output.split("\n"), receipt.doubts) == (pages[0] + pages[1], [])


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("inkscape"), reason="needs inkscape")
@both_ways
def test_a_drawing_is_not_scrolled_in_search_of_anything(service, home):
    (home / "shape.svg").write_text(DRAWING)
    service.do('open "inkscape shape.svg"; wait for "No objects selected" up to 60 s')

    def canvas():
        frame = service.look() and service.runtime.observation.frame
        return frame.image[160:650, 80:1200].tobytes()

    assert eventually(lambda: canvas() == canvas() and len(set(canvas())) > 3)
    before = canvas()
    assert service.call("click", target="Reds").effect == "refused"
    assert service.call("scroll", until="Vermilion").effect == "failed"
    assert canvas() == before
