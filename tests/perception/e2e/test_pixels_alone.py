"""Real applications operated with no accessibility tree, and judged by their own state."""

import contextlib
import json

import pytest
from PIL import Image
from support.process import eventually
from support.rig import Rig

FORM = """<h2>Join the club</h2>
<p>Name <input id=name> <p>Town<br><input id=town value=Leeds> <p><input id=mail placeholder="Your address">
<p>Password <input id=word type=password>
<p><input id=keep type=checkbox> Remember me <p><input id=news type=checkbox checked> Weekly letter
<p><input id=card type=radio name=by checked> Card <input id=cash type=radio name=by> Cash
<p>Size <select id=size><option>Small<option>Medium<option>Large</select>
<p>订单备注 <input id=remark> <p><button onclick="log('joined')">Join now</button>"""


@pytest.fixture
def blind(home):
    with contextlib.closing(Rig(home, tree=False)) as made:
        yield made


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.full
def test_a_form_is_filled_by_its_labels(blind, scheme):
    blind.open_page(f"<meta name=color-scheme content={scheme}>{FORM}", sign="Join the club")
    assert blind.do('type "Ada" into "Name"').effect == "confirmed"
    assert blind.do('check "Remember me"').effect == "confirmed"
    assert blind.do('check "Card"').detail == "it was so already"
    blind.do('type "York" into "Town"; type "12 High Street" into "Your address"; type "hunter2" into "Password"')
    blind.do('uncheck "Weekly letter"; check "Cash"; select "Large" in "Size"; type "尽快" into "订单备注"')
    blind.do('click "Join now"')
    blind.page_shows(name="Ada", town="York", mail="12 High Street", word="hunter2", remark="尽快", size="Large")
    blind.page_shows(keep=True, news=False, cash=True, events=["joined"])
    assert {node.source for node in blind.look().nodes} == {"vision"}
    assert blind.node("Password", "password").value is None


def test_typing_that_never_arrives_is_a_failure(blind):
    blind.open_page("<p>Code <input id=code onbeforeinput='return false'>", sign="Code")
    assert blind.call("type", target="Code", text="4471").effect == "failed"


def test_the_calculator_by_its_keys(blind):
    blind.do('open "galculator"')
    for key in "12*34=":
        blind.do(f'click button "{key}"')
    blind.do('expect "408"')
    displays = [e.value for e in blind.desktop.tree.read(blind.look().surfaces).elements if e.role == "display"]
    assert displays == ["408"]


def test_a_toolbar_by_the_names_of_its_icons(blind, home):
    (home / "papers").mkdir()
    blind.do('open "thunar papers"')
    assert blind.node("up", "button").region == "toolbar"
    blind.do('click "up"')
    assert eventually(lambda: blind.look().window.title.startswith(home.name))


def test_find_by_text_and_by_a_picture_at_another_scale(blind, home):
    blind.do('open "galculator"')
    key, frame = blind.node("sqrt"), blind.runtime.observation.frame
    crop = Image.fromarray(frame.crop(key.box)[:, :, ::-1])
    crop.resize((crop.width * 3 // 2, crop.height * 3 // 2), Image.Resampling.BICUBIC).save(home / "key.png")
    for sought in ({"text": "sqrt"}, {"image": "key.png"}):
        (match,) = json.loads(blind.call("find", **sought).output)
        assert (match["element_id"], key.box.contains((match["x"], match["y"]))) == (key.id, True)
    assert blind.call("find", text="Nowhere").output == "[]"
    assert "No such file" in blind.call("find", image="none.png").detail
