"""Provides errors, cancellation, messages, users' files, text matching and redaction."""
