"""The MCP clients that `mio-cua connect` configures."""
