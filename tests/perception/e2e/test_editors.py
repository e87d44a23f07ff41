"""Names, canvases and the caret in real editors."""

import pytest
from PIL import Image
from support.cases import needs
from support.process import eventually


def test_the_focused_text_has_its_selection(rig):
    rig.do('open "mousepad"; type "Hello"; press left; press shift+left')
    assert [node.caret for node in rig.look().nodes if node.caret] == [(3, 4)]


@pytest.mark.parametrize("program", [pytest.param("gimp", marks=needs("gimp"))])
def test_gimp_has_named_tools_and_its_image_on_a_canvas(rig, program):
    Image.new("RGB", (300, 200), "skyblue").save(rig.folder / "sky.png")
    rig.do(f'open "{program} --no-splash sky.png"')
    assert eventually(lambda: any(node.text == "page" for node in rig.look().nodes), 30)
    scene, page = rig.look(), rig.node("page")
    assert (page.box[2:], scene.by_id[page.parent].role) == ((300, 200), "canvas")
    assert (rig.node("Text Tool").role, rig.node("Opacity").role) == ("toggle", "field")
    assert not [node for node in scene.nodes if not node.in_tree and node.text.isdigit()]  # the rulers


@pytest.mark.parametrize("program", [pytest.param("libreoffice", marks=needs("libreoffice"))])
def test_impress_has_shapes_on_a_canvas_and_drop_downs(rig, program):
    rig.do(f'open "{program} --nologo --impress"')
    while eventually(lambda: len(rig.look().surfaces) > 1, 8):  # the templates, and the tip of the day
        rig.do("press esc")
    assert rig.look().by_id[rig.node("PresentationTitle").parent].role == "canvas"
    assert rig.do('select "Portrait" in "Orientation"').effect == "confirmed"
    assert rig.do('type "Hello" into "Click to add Title"').effect == "confirmed"
    assert [node.role for node in rig.look().nodes if "Hello" in (node.text, node.value)] == ["textarea"]
