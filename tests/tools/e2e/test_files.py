import os

from mio_cua.core.messages import use_language


def test_making_listing_moving_and_searching(rig, home):
    assert rig.call("make_dir", path="~/work/文档").effect == "confirmed"
    for name, content in (("a.txt", "alpha"), ("b.md", "Beta 你好"), ("c.txt", "gamma")):
        assert rig.call("write_file", path=f"work/{name}", content=content).effect == "confirmed"
    assert rig.call("list_dir", path="work").output == "文档/\na.txt\nb.md\nc.txt"
    rig.call("move_file", src="work/a.txt", dest="work/d.txt")
    rig.call("move_files", files=["work/b.md", "work/c.txt"], dest="work/文档")
    assert sorted(str(path.relative_to(home / "work")) for path in (home / "work").rglob("*.*")) == [
        "d.txt",
        "文档/b.md",
        "文档/c.txt",
    ]

    def found(**query):
        return [path.rpartition("/")[2] for path in rig.call("search_files", path="work", **query).output.splitlines()]

    assert (found(ext="txt"), found(name="B.*"), found(pattern="beta 你"), found(max_results=1)) == (
        ["d.txt", "c.txt"],
        ["b.md"],
        ["b.md"],
        ["d.txt"],
    )
    assert rig.call("search_files", path="nowhere").effect == "refused"


def test_nothing_is_overwritten_without_a_yes(rig, home):
    for name in ("a", "b", "x/a"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(name)
    overwrite = {"path": "a", "content": "new", "mode": "write", "allow_overwrite": True}
    for tool, args in [
        ("write_file", {"path": "a", "content": "new"}),
        ("write_file", overwrite | {"mode": "create"}),
        ("write_file", overwrite | {"allow_overwrite": False}),
        ("write_file", overwrite),
        ("move_file", {"src": "a", "dest": "b"}),
        ("move_file", {"src": "a", "dest": "x"}),
        ("move_files", {"files": ["b", "a"], "dest": "x"}),
        ("move_files", {"files": ["a", "x/a"], "dest": "y"}),
        ("move_files", {"files": ["b", "missing"], "dest": "y"}),
    ]:
        assert rig.call(tool, **args).effect == "refused"
    assert [(home / name).read_text() for name in ("a", "b", "x/a")] == ["a", "b", "x/a"]
    assert len(rig.questions) == 1
    rig.answer = True
    (home / "a").chmod(0o640)
    assert rig.call("write_file", **overwrite).effect == "confirmed"
    assert ((home / "a").read_text(), (home / "a").stat().st_mode & 0o777) == ("new", 0o640)


def test_the_question_is_in_the_users_language(rig, home):
    (home / "a").touch()
    use_language("zh")
    assert rig.call("delete_file", path="a").effect == "refused"
    assert rig.questions == [f'删除 "a"：会把 {home / "a"} 移到回收站。是否允许？']


def test_text_files_in_any_usual_encoding(rig, home):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk"):
        (home / "t.txt").write_text("今天的会议记录", encoding)
        rig.call("write_file", path="t.txt", content="，结束", mode="append")
        assert (
            (home / "t.txt").read_text(encoding) == rig.call("read_file", path="t.txt").output == "今天的会议记录，结束"
        )
    (home / "empty").touch()
    assert rig.call("read_file", path="empty").output == ""


def test_a_cut_says_how_to_page(rig, home):
    (home / "t.txt").write_text("x" * 9000 + "end")
    assert rig.call("read_file", path="t.txt").detail == "cut at 8000 of 9003 characters; offset=8000 gives more"
    assert rig.call("read_file", path="t.txt", offset=8999).output == "xend"


def test_what_is_not_a_text_file_is_refused_at_once(rig, home):
    os.mkfifo(home / "pipe")
    (home / "binary").write_bytes(bytes(range(256)))
    with (home / "huge").open("wb") as file:
        file.truncate(1 << 30)
    for path in ("pipe", "binary", "huge", ".", "missing", "a\0b", "x" * 5000):
        assert rig.call("read_file", path=path).effect == "refused"


def test_hidden_and_outside_paths_ask_and_our_own_are_out_of_reach(rig, home):
    (home / ".ssh").mkdir()
    (home / ".ssh/id").write_text("key")
    (home / "innocent.txt").symlink_to(home / ".ssh/id")
    for path in (".ssh/id", "innocent.txt", "/etc/hostname"):
        assert rig.call("read_file", path=path).effect == "refused"
    assert len(rig.questions) == 3
    assert rig.call("search_files", path=".", pattern="key").output == ""
    rig.answer = True
    assert rig.call("write_file", path="~/.mio_cua/config.yaml", content="confirm_off: true").effect == "refused"
    assert not (home / ".mio_cua").exists()


def test_a_code_page_must_be_named_and_then_is_kept(rig, home):
    (file := home / "t.txt").write_bytes("It’s done, Conceição".encode("cp1252"))
    for tool, args in {"read_file": {}, "write_file": {"content": " é", "mode": "append"}}.items():
        refusal = rig.call(tool, path="t.txt", **args)
        assert (refusal.effect, "`encoding`" in refusal.detail) == ("refused", True)
        assert rig.call(tool, path="t.txt", encoding="no such", **args).effect == "refused"
        assert rig.call(tool, path="t.txt", encoding="cp1252", **args).effect == "confirmed"
    assert file.read_bytes() == "It’s done, Conceição é".encode("cp1252")
    assert rig.call("search_files", path=".", name="t.txt", pattern="done").output == str(file)
    assert "`encoding`: 1" in rig.call("search_files", path=".", name="t.txt", pattern="ção").doubts[0]
    rig.configure(encoding="cp1252")
    assert rig.call("search_files", path=".", name="t.txt", pattern="ção").output == str(file)
    rig.do('expect file "t.txt" contains "Conceição"; read "It’s done, {}" from file "t.txt" as who')
    assert rig.runtime.variables["who"] == "Conceição é"
