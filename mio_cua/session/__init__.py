"""The Session, through which the SDK, the agent loop and the server reach the desktop."""
