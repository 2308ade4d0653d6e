"""Draws placed boxes with Skia."""
