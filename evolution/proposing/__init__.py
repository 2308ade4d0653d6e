"""Choosing what to change, writing the change, and screening it."""
