"""A question in the real dialog that nobody answers."""

from support.process import cli


def test_an_unanswered_question_is_not_called_a_refusal(rig, home):
    (home / "keep.txt").write_text("mine")
    said = cli("call", "delete_file", "path=keep.txt", MIO_CUA_CONFIRM_TIMEOUT_S="3", **rig.env).stdout
    assert ("nobody answered within 3 s" in said, "--yes" in said) == (True, False), said
    assert (home / "keep.txt").exists()
