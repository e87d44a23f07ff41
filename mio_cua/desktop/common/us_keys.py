"""The US layout, for which shortcuts are written."""

# The signs that need no Shift, with their Windows key codes, which browsers go by on every system.
SIGN_CODES = dict(zip(";=,-./`[\\]'", (*range(186, 193), *range(219, 223)), strict=True))
# Each sign that needs Shift, with the character of its key.
SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
