"""The page on which a person watches the agent, and stops it."""
