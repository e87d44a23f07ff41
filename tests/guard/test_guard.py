"""The guard's judgement on small scenes, its lists in the settings, and masking."""

import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mio_cua import AgentConfig, UsageError
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.keys import parse_chord
from mio_cua.core.redaction import Redactor, without_passwords
from mio_cua.desktop.options import DesktopOptions
from mio_cua.guard import limits
from mio_cua.guard.focus_tracker import FocusTracker
from mio_cua.guard.paths import Paths
from mio_cua.guard.risk import Risks
from mio_cua.scene.candidates import candidates
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene, Window


def scene_of(*lines, kind="window", app="app", title="Title"):
    """Each line is "role caption", with * after the role for the focus. They lie one below the other."""
    window, nodes = Window("w", title, Box(0, 0, 800, 3000), app, kind=kind), []
    for number, line in enumerate(lines, 1):
        role, _, text = line.partition(" ")
        states = frozenset({"focused"} if role.endswith("*") else ())
        node = Node(role.rstrip("*"), text, Box(0, 60 * number, 90, 30), "w", number, None, states, "tree", ref="r")
        nodes.append(replace(node, actions=candidates(node)))
    return Scene(window, (window,), tuple(nodes))


def listed(text):
    return text.split("|")


def risks(scene, ours=True):
    return Risks(scene, FocusTracker(), ["approve"], lambda window: ours)


def asks_for_last(*lines, **window):
    scene = scene_of(*lines, **window)
    return bool(risks(scene).of_click(scene.nodes[-1], None))


@pytest.mark.parametrize(
    "line",
    listed(
        "button Delete|button Yes, delete all 12 files from this device|button Remove|button Review and send|"
        "button Pay $5|button Order now|button Post|menuitem Move to Trash|link Delete account|"
        "text Uninstall|item Delete|button Don’t Save|button End task|button 删除(D)|button 确认支付|button 不保存(N)|"
        "button 傳送|menuitem 移到废纸篓|button Send to ann@example.org|button Approve"
    ),
)
def test_a_caption_that_asks(line):
    assert asks_for_last(line)


@pytest.mark.parametrize(
    "line",
    listed(
        "button Save|button Submit|button Book now|button Confirm|button Clear|button OK|button No|menuitem Send to|"
        "menuitem Format|menuitem Remove formatting|button Postpone|button Display|"
        "link How to delete a branch|item delete me.txt|item Deleted Items|item Trash|tab Send|"
        "checkbox Delete after sending|field Delete|"
        "button 保存|button 已删除|button 支付宝|menuitem 发送到|button Close"
    ),
)
def test_a_caption_that_does_not(line):
    assert not asks_for_last(line)


@pytest.mark.parametrize(
    ("message", "asking"),
    [
        ("Are you sure you want to permanently delete this file?", {"Yes", "OK", "是(Y)"}),
        ("a.txt already exists. Do you want to replace it?", {"Yes", "OK", "是(Y)"}),
        ("a.txt 已存在。要替换它吗?", {"Yes", "OK", "是(Y)"}),
        ("Do you want to save changes to a.txt?", {"No", "否(N)"}),
        ("Save before closing? Otherwise your changes will be lost.", {"No", "否(N)"}),
        ("The update is ready.", set()),
    ],
)
def test_an_answer_asks_by_its_question(message, asking):
    answers = ("Yes", "OK", "是(Y)", "No", "否(N)", "Cancel")
    assert {a for a in answers if asks_for_last(f"text {message}", f"button {a}", kind="dialog")} == asking


def test_replace_asks_for_a_file_and_not_in_a_search():
    assert asks_for_last("text It is there", "button Replace", kind="dialog")
    assert not asks_for_last("field Find", "button Replace", kind="dialog")


@pytest.mark.parametrize(
    ("lines", "window", "asking"),
    [
        (("textarea* Text", "text a", "text b", "button Delete"), {}, "alt+d"),
        (("button* Delete", "button Keep"), {}, "enter space ctrl+enter alt+d"),
        (("button Delete", "button* Keep"), {}, "alt+d"),
        (("field* Find", "button Search", "text a", "text b", "button Send"), {}, "ctrl+enter alt+d alt+s"),
        (("textarea* Message", "button 发送(S)"), {}, "enter ctrl+enter alt+s"),
        (("text Delete it?", "button Yes", "button No"), {"kind": "dialog"}, "enter space ctrl+enter y alt+s"),
        (("text Delete it?", "button 是(Y)", "button* 否(N)"), {"kind": "dialog"}, "ctrl+enter y"),
        (("item* Mail",), {}, "delete"),
        (("field* Open",), {"title": "运行"}, "enter ctrl+enter alt+d alt+s ctrl+s"),
        (("text C:",), {"app": "WindowsTerminal"}, "enter ctrl+enter alt+d alt+s ctrl+s"),
        (("field* Terminal 1, bash",), {"app": "code"}, "enter ctrl+enter alt+d alt+s ctrl+s"),
        (("field* Address",), {"app": "explorer"}, "enter ctrl+enter alt+d alt+s ctrl+s"),
        (("field* Address and search bar",), {"app": "chrome"}, ""),
        (("item* setup.bat",), {"app": "explorer"}, "enter ctrl+enter delete"),
    ],
)
def test_which_keys_ask(lines, window, asking):
    keys = "enter space ctrl+enter delete y alt+d alt+s ctrl+s ctrl+c tab esc"
    verifier = risks(scene_of(*lines, **window))
    assert {key for key in keys.split() if verifier.of_key(parse_chord(key))} == set(asking.split())


def test_closing_asks_only_for_a_window_that_we_did_not_open():
    scene = scene_of("button Close")
    cross = replace(scene.nodes[0], box=Box(760, 5, 30, 30))
    for ours in (True, False):
        verifier = risks(scene, ours)
        asked = [verifier.of_key(parse_chord(keys)) for keys in ("alt+f4", "cmd+w")] + [verifier.of_click(cross, None)]
        assert (list(map(bool, asked)), verifier.of_click(scene.nodes[0], None)) == ([not ours] * 3, None)


def test_actions_past_the_limit_of_a_minute_wait(monkeypatch):
    scope, waits = CancelScope(), []
    monkeypatch.setattr(scope, "sleep", waits.append)
    monkeypatch.setattr(limits.time, "monotonic", itertools.count().__next__)
    pace = limits.RateLimiter(scope)
    assert [pace.acquire(3) for _ in range(4)] == [False, False, False, True]
    assert waits[-1] == 57


@pytest.mark.parametrize(
    "text",
    [
        "blocked_apps: [KeePassXC, 微信]\nblocked_regions: [[0, -10, 200, 40]]",
        "blocked_apps:\n- KeePassXC\n- 微信\n-\nblocked_regions:\n- 0, -10, 200, 40",
        "blocked_apps: KeePassXC，微信\nblocked_regions: [0, -10, 200, 40]",
        "blocked_apps: KeePassXC, 微信,\nblocked_regions: 0,-10,200,40",
    ],
)
def test_lists_as_people_write_them(home, text):
    (home / "c.yaml").write_text(text, encoding="utf-8")
    config = AgentConfig.from_yaml(home / "c.yaml")
    assert (config.blocked_apps, config.blocked_regions) == (["KeePassXC", "微信"], [(0, -10, 200, 40)])


def test_lists_in_variables_and_a_wrong_region(monkeypatch):
    monkeypatch.setenv("MIO_CUA_BLOCKED_REGIONS", "0,0,5,5; 9,9,1,1")
    assert AgentConfig().blocked_regions == [(0, 0, 5, 5), (9, 9, 1, 1)]
    with pytest.raises(UsageError, match="blocked_regions"):
        AgentConfig(blocked_regions=[[0, 0, 0, 5]])


def test_settings_read_again_keep_the_arguments_and_what_a_program_has_set(home):
    (home / "c.yaml").write_text("max_steps: 1\nmarker: false")
    config = AgentConfig.from_yaml(home / "c.yaml", max_steps=2)
    config.input = "background"
    for key_gap_s in (1, 2):
        (home / "c.yaml").write_text(f"max_steps: 9\ninput: real\nkey_gap_s: {key_gap_s}")
        config = config.read_again()
        assert (config.max_steps, config.input, config.marker, config.key_gap_s) == (2, "background", True, key_gap_s)


def test_allowed_roots(home):
    def asking(**settings):
        paths = Paths(DesktopOptions(), AgentConfig(**settings))
        tried = ("a", "../work/a", ".notes/a", ".notes/.git/a", "id_rsa", "Documents/PowerShell/profile.ps1")
        return [path for path in tried if not paths.risk(path)]

    assert asking() == ["a"]
    assert asking(allowed_roots=[str(home.parent / "work"), "~/.notes"]) == ["../work/a", ".notes/a"]


@given(st.text("abcXYZ019-_!", min_size=12, max_size=60), st.integers(0, 30), st.text("mn \n", max_size=9))
def test_no_half_of_a_secret_gets_through_and_masking_twice_changes_nothing(secret, start, around):
    secret, mask = "7" + "7".join(secret), Redactor({"KEY": "7" + "7".join(secret)})
    half = secret[min(start, len(secret) // 2) :][: len(secret) // 2]
    assert mask(f"{around}{half}{around}") == f"{around}${{KEY}}{around}" == mask(mask(f"{around}{half}{around}"))


def test_a_word_within_a_secret_is_still_readable_as_a_label():
    assert Redactor({"KEY": "Password2024"})("Password: Password2024") == "Password: ${KEY}"


def test_a_short_password_is_withheld_only_where_it_stands_alone():
    assert without_passwords('type "12" into "Room 12"', {"12"}) == 'type "${password}" into "Room 12"'


@pytest.mark.parametrize(("holder", "asks"), [("table*", False), ("document*", True), ("table", True)])
def test_enter_after_a_tab_asks_unless_the_focus_is_known_to_be_in_a_table(holder, asks):
    scene, focus_tracker = scene_of("button Delete Row", f"{holder} Sheet"), FocusTracker()
    focus_tracker.note_key(scene, parse_chord("tab"))
    assert bool(Risks(scene, focus_tracker, [], lambda window: True).of_key(parse_chord("enter"))) == asks
