"""Requests with a packed body, for the parts of extensions that python-xlib lacks."""

from Xlib.protocol import rq

_HEADER = rq.Struct(rq.Card8("opcode"), rq.Card8("minor"), rq.RequestLength(), rq.Binary("body"))


class Query(rq.ReplyRequest):  # type: ignore[misc]
    _request = _HEADER
    _reply = rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Binary("data"))


class Command(rq.Request):  # type: ignore[misc]
    _request = _HEADER
