"""Offers the tools to other programs, over MCP and HTTP."""
