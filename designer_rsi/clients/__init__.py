"""The MCP clients that `install` sets up, and their config files."""
