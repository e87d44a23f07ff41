"""Private windows, and windows that the task doesn't need, reach neither the model nor the record."""

import json
import shutil

import pytest
from support.endpoint import GIVE_UP, calls, results, screen
from support.process import cli, eventually

from mio_cua import Agent, AgentConfig, Session

PAGE = """<title>{0} clinic</title><body style="background: #222; color: white"><p align=right>Incognito</p>
<p>{0} results</p><input aria-label=Name autofocus oninput="document.title = value">"""


@pytest.fixture
def person(rig, monkeypatch):
    """The rig's desktop as the person's own."""
    rig.as_users_desktop(monkeypatch)
    return rig


def ask_model(endpoint, task, *turns, **settings):
    """Returns the run's requests."""
    endpoint.script, earlier = [calls(turn) for turn in (*turns, GIVE_UP)], len(endpoint.requests)
    result = Agent(AgentConfig(base_url=endpoint.url, model="any", images=True, **settings)).run(task)
    assert not endpoint.script, result.summary
    return endpoint.requests[earlier:]


def recorded(home):
    return "".join(path.read_text() for path in home.glob(".mio_cua/artifacts/**/*.json*"))


def recorded_windows(home):
    """The applications whose text and picture are in a record."""
    looks = [json.loads(path.read_text()) for path in home.glob(".mio_cua/artifacts/*/looks/*.json")]
    return {look["window"]["app"].lower() for look in looks if look["window"]}


def browse(rig, program, word, *options):
    (page := rig.folder / f"{word}.html").write_text(PAGE.format(word))
    launcher = rig.desktop.launcher
    launcher.launch(launcher.resolve(" ".join([program, *options, page.as_uri()])))
    return eventually(lambda: next((w for w in rig.desktop.windows() if f"{word} clinic" in w.title), None), 60)


def test_the_window_that_was_merely_active_is_withheld_until_the_task_needs_it(person, endpoint, home):
    (home / "Diagnosis.txt").write_text("zebra crossing\n")
    person.start("xterm", "-T", "Salary review")
    diary = person.start("mousepad", str(home / "Diagnosis.txt"))
    opening = [
        ("list_dir", {"path": "Nowhere"}),
        ("focus_window", {"title": "Sums"}),
        ("launch", {"command": "calculator"}),
    ]

    first, *_, last = ask_model(endpoint, "Work out 6*7 in the calculator", *opening)
    assert ('"Mousepad", "XTerm"' in screen(first), "galculator" in screen(last)) == (
        True,
        True,
    )
    person.person_focuses(diary)
    ask_model(endpoint, "Open a text editor and write a poem")
    person.person_focuses(diary)
    assert Agent().run('focus "galculator"; click "7"').status == "SUCCESS"
    person.person_focuses(diary)
    with Session() as session:
        session.call("list_dir", path="Nowhere")
        session.focus("galculator")
    person.person_focuses(diary)
    told = cli("call", "get_screen_info").stdout + json.dumps(endpoint.requests) + recorded(home)
    assert [word for word in ("zebra", "Diagnosis", "Salary") if word in told] == []
    assert recorded_windows(home) == {"galculator"}

    for task in ("Fix the typo in this document", "Add a line to Diagnosis.txt", "在记事本里加一行", "Carry on"):
        person.person_focuses(diary)
        [first] = ask_model(endpoint, task)
        assert ("zebra" in screen(first), "Salary" in json.dumps(endpoint.requests)) == (True, False)
    first, *_, last = ask_model(endpoint, "Open a browser", ("read_text", {}), ("list_windows", {}))
    read, listed = results(endpoint.requests[-1])
    assert ("zebra" in screen(first), "zebra" in read, "Salary review" in listed) == (False, True, True)
    assert Agent().run('type "steps"; expect "*steps*"').status == "SUCCESS"
    with Session() as session:
        assert session.observe().window.id == diary.id


def check_off_limits(person, endpoint, home, window, word, app):
    """With the window active, nothing of it is told or recorded, and it takes no input, even with --yes."""
    person.person_focuses(window)
    title = person.window(window.id).title
    x, y = window.box.center
    tries = [("focus_window", {"title": window.id}), ("close_window", {"title": window.id}), ("type", {"text": "x"})]
    tries += [("click", {"x": x, "y": y}), ("read_text", {}), ("list_windows", {})]
    ask_model(endpoint, "Read this window", *tries, confirm_off=True)
    *refusals, read, listed = results(endpoint.requests[-1])
    assert [text for text in refusals if not text.startswith("refused")] == []
    assert ("allow_private" in refusals[0], "No window" in read, window.id in listed) == (True, True, False)
    assert Agent().run('type "x"').status == "FAIL"
    assert word not in json.dumps(endpoint.requests) + recorded(home)
    assert (recorded_windows(home), person.window(window.id).title) == (set(), title)
    with Session(AgentConfig(allow_private=[app]), window=window.id) as session:
        assert word in session.observe().window.title


def test_an_incognito_window_is_off_limits_and_an_ordinary_one_beside_it_is_not(person, endpoint, home):
    ordinary = browse(person, "chromium", "Weather", "--force-dark-mode")
    check_off_limits(
        person, endpoint, home, browse(person, "chromium", "Fertility", "--incognito"), "Fertility", "chromium"
    )
    steps = 'focus "Weather"; press ctrl+shift+n; type "Ann" into "Name"'
    assert (result := Agent().run(steps)).status == "SUCCESS", result.summary
    assert eventually(lambda: person.window(ordinary.id).title.startswith("Ann"))
    assert "private browser window" in Agent().run('open "chromium --incognito"').summary


def test_a_prompt_of_the_system_is_off_limits(person, endpoint, home):
    prompt = person.start("xterm", "-class", "Polkit-gnome-authentication-agent-1", "-T", "Root's password")
    check_off_limits(person, endpoint, home, prompt, "Root's", "polkit*")


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("keepassxc"), reason="needs keepassxc")
def test_a_password_manager_is_off_limits(person, endpoint, home):
    assert "password manager" in Agent().run('open "keepassxc"').summary
    shutil.rmtree(home / ".mio_cua/artifacts")
    vault = home / "Heirlooms.kdbx"
    person.run_tool("sh", "-c", f"printf 'pw\\npw\\n' | keepassxc-cli db-create -p -t 100 {vault}")
    window = person.start("keepassxc", str(vault))
    assert eventually(lambda: "Heirlooms" in person.window(window.id).title)
    check_off_limits(person, endpoint, home, window, "Heirlooms", "keepassxc")


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs firefox-esr")
def test_a_private_window_of_firefox_is_off_limits(person, endpoint, home):
    window = browse(person, "firefox-esr", "Fertility", "--private-window")
    check_off_limits(person, endpoint, home, window, "Fertility", "firefox*")
