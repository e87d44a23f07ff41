"""A desktop that shows a scenario's screens, and touches nothing real."""
