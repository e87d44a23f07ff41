"""The plain-steps language."""
