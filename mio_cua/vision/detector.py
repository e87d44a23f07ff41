"""Finds text, icons and controls with our own small model."""

KINDS = {
    "text": ("text", "link", "button", "menu", "tab", "header", "hint", "dots"),
    "mark": ("icon", "button", "checkbox", "checkbox on", "radio", "radio on", "switch", "switch on"),
    "frame": ("button", "field", "combo", "textarea", "slider", "scrollbar"),
}
_MOST_INSET = 10


def inset_of(layer: str, shorter_side: float) -> float:
    """The model marks each thing's core, which is so far inside its box that neighbours don't touch."""
    return min(shorter_side / 4, _MOST_INSET) if layer == "frame" else shorter_side / 4
