"""Tools for animation."""
