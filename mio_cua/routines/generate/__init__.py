"""Generates a routine from a run."""
