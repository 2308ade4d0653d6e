"""Adjustments, filters and selections on arrays."""
