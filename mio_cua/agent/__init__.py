"""The agent loop, the verifier of success, and resuming."""
