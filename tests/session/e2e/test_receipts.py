"""What a receipt tells beyond the screen's changes: messages, files written, and whether the document is saved."""

import os
import shutil

import pytest
from support.process import ROOT, eventually

from mio_cua import AgentConfig, Session


@pytest.fixture
def session():
    with Session(AgentConfig(desktop="virtual"), confirm=lambda question: True) as opened:
        yield opened


def test_a_save_names_its_file_and_no_write_of_another_process(session, home):
    (memo := home / "notes/memo.txt").parent.mkdir()
    memo.write_text("old\n")
    session.open("mousepad notes/memo.txt")
    typed = session.type("new ")
    assert (typed.data.saved, typed.findings[-1], session.type("x").data.saved) == (False, "document unsaved", None)

    saved = session.press("ctrl+s")
    assert (saved.data.paths, saved.data.saved) == ([str(memo)], True)
    assert saved.outcome == f'changed: wrote "{memo}"; document saved'

    (home / "notes/other.txt").write_text("by another process")
    os.utime(memo)
    assert session.press("end").data.paths == []

    for name, reported in ((".key.txt", []), ("copy.txt", [str(home / "copy.txt")])):
        session.press("ctrl+shift+s")
        session.press("ctrl+a")
        receipts = session.type(f"{home / name}\n"), session.expect(path=name)
        assert [path for receipt in receipts for path in receipt.data.paths] == reported
    assert session.activity.files_written == [str(memo), str(home / "copy.txt")]


def test_slow_work_and_a_toast_that_has_gone(session, home):
    session.open(f"/usr/bin/python3 {ROOT}/tests/support/entry/exporter.py")
    toast = session.press("f2 f3")
    assert (toast.data.messages, toast.data.has_error) == (["Upload failed"], True)
    assert (toast.diff[0], "Upload failed" in session.read()) == ('error: "Upload failed"', False)

    assert session.click("Export").data.paths == []
    assert eventually((home / "film.bin").exists)
    (home / "go").touch()
    assert [item.kind for item in session.wind_down.await_work(session.activity)] == []
    assert (session.activity.files_written, (home / "film.bin").read_bytes()[-3:]) == ([str(home / "film.bin")], b"end")

    report = session.click("Report")
    assert (report.data.messages, report.data.has_error) == (["The report is ready."], False)
    assert report.diff[0].startswith("dialog") and report.diff[1] == 'message: "The report is ready."'


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("inkscape"), reason="needs Inkscape")
@pytest.mark.timeout(300)
def test_an_export_leaves_a_saved_drawing_saved(session, home):
    (home / "box.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><rect width="90" height="50"/></svg>')
    session.open("inkscape box.svg")
    session.press("ctrl+shift+e")
    session.click("Export", role="button")
    assert session.wind_down.await_work(session.activity) == []
    assert [path[-4:] for path in session.activity.files_written] == [".png"]
