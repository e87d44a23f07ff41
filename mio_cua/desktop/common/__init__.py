"""Code that the desktop backends share."""
