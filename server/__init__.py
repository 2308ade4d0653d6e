"""The MCP server and the episode journal."""
