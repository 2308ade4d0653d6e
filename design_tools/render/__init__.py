"""Draws the drawing tree with Skia."""
