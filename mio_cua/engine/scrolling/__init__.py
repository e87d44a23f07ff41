"""Finding what scrolls, and scrolling it to search or read."""
