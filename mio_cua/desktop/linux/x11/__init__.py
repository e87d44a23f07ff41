"""The X11 backend, and virtual desktops on Xvfb."""
