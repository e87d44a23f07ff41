"""Finds and reads things in pixels."""
