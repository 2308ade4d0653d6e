"""Resolves the layer tree into placed boxes and glyph runs."""
