"""Runs on a scenario's recorded screens, with no real desktop."""
