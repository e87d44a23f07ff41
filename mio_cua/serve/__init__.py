"""Lends the tools to other programs: MCP, HTTP and the shell."""
