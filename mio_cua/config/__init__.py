"""Settings and their layers, and timeouts."""
