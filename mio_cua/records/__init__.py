"""Stored runs: writing and reading them, and what is made from them."""
