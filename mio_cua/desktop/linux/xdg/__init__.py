"""Applications, file types and notifications, by the freedesktop.org specifications."""
