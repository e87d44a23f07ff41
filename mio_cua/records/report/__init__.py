"""A run as a page or a video."""
