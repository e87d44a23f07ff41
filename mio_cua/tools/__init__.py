"""The built-in tools, one file for each family."""
