"""The design engine. It knows nothing of MCP, skills or models."""
