"""The planner that asks an OpenAI-compatible model."""
