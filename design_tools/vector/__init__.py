"""Geometry on Skia paths: path data, booleans, curves and figures."""
