"""The listing of windows."""

from mio_cua.core.redaction import Redactor
from mio_cua.desktop.protocols import Monitor
from mio_cua.perception.capture import list_windows
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Capabilities, Window


def test_a_window_has_the_scale_of_the_monitor_that_shows_most_of_it():
    monitors = [Monitor("left", Box(-1000, 0, 1000, 800), scale=2), Monitor("main", Box(0, 0, 1000, 800), True, 1.5)]
    windows = [
        Window("across", "", Box(-300, 0, 400, 300)),
        Window("nowhere", "", Box(-32000, -32000, 160, 28)),
        Window("tab", "", Box(0, 0, 400, 300), capabilities=Capabilities(on_screen=False)),
    ]
    listed = list_windows(windows, None, Redactor(), monitors).others
    assert {window.id: window.scale for window in listed} == {"across": 2, "nowhere": 1.5, "tab": 1}
