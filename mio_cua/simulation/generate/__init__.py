"""Generates a scenario from an observation or a run."""
