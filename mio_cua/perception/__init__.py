"""Turns a window into a Scene."""
