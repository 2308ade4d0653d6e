"""Turning the drawing tree into one that a format can say, with pixels for the rest."""
