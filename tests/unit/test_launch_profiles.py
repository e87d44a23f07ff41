import pytest

from mio_cua.desktop.launch_profiles import with_profile


@pytest.mark.parametrize("program", ["msedge.exe", "microsoft-edge-stable", "com.microsoft.Edge", "google-chrome"])
def test_a_browser_is_told_to_expose_its_tree(program):
    assert "--force-renderer-accessibility" in with_profile([program], None, offline=False)


@pytest.mark.parametrize("program", ["ledger-live", "hedgewars", "knowledge.exe"])
def test_a_program_with_edge_inside_its_name_gets_no_options(program, home):
    assert with_profile([program, "file"], home, offline=True) == (program, "file")
