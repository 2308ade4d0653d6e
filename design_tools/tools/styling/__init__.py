"""Colour and paint, and what is defined once and used again."""
