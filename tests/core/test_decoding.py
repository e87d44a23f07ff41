"""A user's text file is read right, or refused with the remedy."""

import pytest
from support.process import ROOT

from mio_cua.core.errors import ActionError, UsageError
from mio_cua.core.file_edits import append
from mio_cua.core.user_files import read_text

LEGACY = [
    ("It’s done", "cp1252"),
    ("Conceição", "cp1252"),
    ("CONCEIÇÃO", "cp1252"),
    ("name;city\nJürgen Größe;München\nZoë;Besançon\n", "cp1252"),
    ("氏名,住所\n山田太郎,東京都\n", "shift_jis"),
    ("会議は明日です", "euc_jp"),
    ("姓名,地址\n王小明,台北市\n", "big5"),
    ("이름,도시\n김철수,서울\n", "cp949"),
    ("Привет", "cp1251"),
    ("Иван,3\nАнна,4\n", "cp1251"),
    ("Łukasz Żółć", "cp1250"),
    ("hello", "utf-16-le"),
]


@pytest.fixture
def file(home):
    return home / "file.txt"


@pytest.mark.parametrize(("text", "encoding"), LEGACY)
@pytest.mark.usefixtures("as_the_run_command")
def test_a_code_page_is_refused_until_it_is_named_and_append_keeps_it(file, text, encoding):
    file.write_bytes(text.encode(encoding))
    for use in (lambda: read_text(file), lambda: append(file, text, None)):
        with pytest.raises(UsageError, match="--encoding NAME"):
            use()
    assert read_text(file, encoding=encoding) == text
    append(file, text, encoding)
    with pytest.raises(ActionError, match="can't hold"):
        append(file, "😀\ud800", encoding)
    assert file.read_bytes() == (text * 2).encode(encoding)


@pytest.mark.parametrize("named", [None, "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text", ["", "plain", "°C ±µ", "✓✗", "谢谢", "ملف PCL", "# coding: gbk\ncafé", "\x1b[0m\x1b[1mé"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_unicode_is_read_as_it_is_whatever_is_named(file, text, encoding, named):
    for mark in ("\ufeff", "") if encoding == "utf-8" else ("\ufeff",):
        file.write_bytes((mark + text).encode(encoding))
        assert read_text(file, encoding=named) == text
        append(file, "end", named)
        assert file.read_bytes() == f"{mark}{text}end".encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "姓名,code\n李雷,007\n",
        "name,sum\n王小明,3\n李婷,4\n",
        "客户;金额（元）\n北京鑫源有限公司;12\n",
        "今天的会议记录",
    ],
)
def test_gbk_needs_no_name(file, text):
    for whole in (
        text,
        (ROOT / "scenarios/calculator.yaml").read_text("utf-8").encode("ascii", "ignore").decode() + text,
    ):
        file.write_bytes(whole.encode("gbk"))
        append(file, "，结束", None)
        assert read_text(file) == file.read_bytes().decode("gbk") == whole + "，结束"


def test_a_name_that_does_not_fit_is_refused(file):
    file.write_bytes("Conceição".encode("cp1252"))
    with pytest.raises(UsageError, match="not text in utf-8"):
        read_text(file, encoding="utf-8")
