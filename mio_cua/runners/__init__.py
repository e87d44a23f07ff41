"""Smoke tasks, batches, their workers, and the doctor."""
