"""Makes a scenario from a look or a run."""
