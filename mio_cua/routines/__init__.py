"""Recorded jobs that are repeated with no model."""
