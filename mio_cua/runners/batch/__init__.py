"""Many tasks, each on a desktop of its own."""
