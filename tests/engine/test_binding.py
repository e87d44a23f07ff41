import pytest

from mio_cua import Call
from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import has_wildcard
from mio_cua.engine.binding import bind
from mio_cua.tools.catalog import BUILT_IN


def bound(tool, **args):
    return bind(Call(tool=tool, args=args), BUILT_IN, {"star": "a*", "none": ""}, {"PIN": "4711"})


def test_only_the_tool_that_runs_has_the_secret():
    public, tool = bound("type", text="${PIN}")
    assert (public.text, tool.text) == ("${PIN}", "4711")
    assert bound("click", target="${PIN}").tool.target == "${PIN}"
    with pytest.raises(ActionError, match="can only be typed"):
        bound("write_file", path="a", content="${PIN}")


def test_a_star_in_a_value_is_no_wildcard_and_is_typed_as_it_is():
    tool = bound("type", text="${star}", target="${star}").tool
    assert tool.text == "a*" and not has_wildcard(tool.target)


def test_only_typed_text_may_be_empty():
    assert bound("type", text="${none}").tool.text == ""
    with pytest.raises(ActionError, match="is empty"):
        bound("close_window", title="${none}")
