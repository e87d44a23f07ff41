"""Makes a routine from a run."""
