"""Drags in an application that can't keep up with the pointer."""

# Each move takes the page several frames, and the browser merges those that come meanwhile.
SLOW_PAD = """<div id=pad style="position: fixed; inset: 0; user-select: none">Pad</div><script>let path;
pad.onmousedown = e => path = [e];
pad.onmousemove = e => { if (path) { path.push(e); for (const end = Date.now() + 120; Date.now() < end;); } };
pad.onmouseup = e => { log([Math.max(...path.map(p => p.x)) - path[0].x, Math.max(...path.map(p => p.y)) - path[0].y]);
  path = null }</script>"""


def test_a_page_that_lags_sees_each_corner_of_a_drag(rig):
    rig.open_page(SLOW_PAD)
    x, y = rig.look().window.box.center
    assert rig.call("drag", x1=x, y1=y, via=[[x + 30, y + 50], [x + 120, y]], x2=x + 80, y2=y).route == "real"
    rig.page_shows(events=[[120, 50]])
