"""Defines the scene graph, as values and pure functions."""
