"""The Linux backends, and what they share."""
