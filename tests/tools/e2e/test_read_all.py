import pytest
from support.chat import chat_page, messages


def open_chat(rig, made, **options):
    (rig.folder / "chat.html").write_text(chat_page(made, **options), encoding="utf-8")
    rig.do('open "chat.html"; wait for "Write a message"')
    return [text for _, text in made]


@pytest.mark.full
def test_a_chat_of_500_messages_on_a_canvas_is_read_with_none_lost_or_doubled(rig):
    texts = open_chat(rig, messages(500, runs=[(100, 6), (300, 30)]))
    assert rig.call("read_all").output.split("\n") == texts
    assert rig.call("read_all", offset=len(texts[0]) + 1).output.split("\n") == texts[1:]


def test_a_limit_keeps_the_latest_messages_and_says_so(rig):
    made = messages(100, 2)
    texts = open_chat(rig, made)
    receipt = rig.call("read_all", max_chars=500, indent=True)
    lines = receipt.output.split("\n")
    assert "more above" in receipt.detail and len(receipt.output) <= 500
    assert [(line.startswith(" " * 10), line.strip()) for line in lines] == made[-len(lines) :] and lines[1:]
    assert len(lines) < len(texts)


@pytest.mark.full
@pytest.mark.parametrize(
    ("made", "options"),
    [
        (messages(150, 2, runs=[(0, 5), (70, 20)]), {"row": 44, "notch": 53, "up": 0.5}),
        (messages(200, 3), {"lazy": True, "notch": 100}),
        (messages(100, 4, runs=[(80, 20)]), {}),
        (messages(100, 5, runs=[(0, 22)]), {}),
    ],
    ids=["from the middle", "history that loads late", "a page of repeats at the end", "and at the start"],
)
def test_harder_chats(rig, made, options):
    texts = open_chat(rig, made, **options)
    assert rig.call("read_all").output.split("\n") == texts


@pytest.mark.full
def test_a_table_in_a_page_is_read_without_what_surrounds_it(rig):
    rows = [f"Invoice {n}\t{n * 37 % 1000}.00\tPaid\tOpen" for n in range(40)]
    cells = "".join("<tr><td>{}<td>{}<td>{}<td><button>{}</button>".format(*row.split("\t")) for row in rows)
    rig.open_page(
        f"<h1>Bills</h1><div style='height:400px;overflow:auto'><table cellpadding=6 width=600>{cells}</table></div>End"
    )
    assert rig.call("read_all", target="Invoice 3").output.split("\n") == rows


@pytest.mark.full
def test_a_file_managers_list_and_a_page_of_long_paragraphs(rig):
    (rig.folder / "many").mkdir()
    for name in (names := [f"report-{n:03}.txt" for n in range(90)]):
        (rig.folder / "many" / name).touch()
    rig.do('open "many"; press ctrl+2')
    assert [line.partition("\t")[0] for line in rig.call("read_all").output.split("\n")] == names
    paragraphs = [" ".join(text for _, text in messages(size, size)) for size in (3, 150, 20, 4, 40, 160, 5)]
    rig.open_page("".join(f"<p style='line-height:1.5'>{text}" for text in paragraphs))
    assert rig.call("read_all").output.split("\n") == paragraphs
