"""The HTTP server: MCP, REST and authentication."""
