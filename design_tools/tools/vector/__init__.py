"""Shapes and paths."""
