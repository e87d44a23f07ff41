"""The desktop backends. All calls to a window system are here."""
