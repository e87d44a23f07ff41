"""Tabs of the person's own browser as windows, through our extension."""
