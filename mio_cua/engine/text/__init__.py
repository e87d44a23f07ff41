"""Typing into a field, and reading the value back."""
