"""Turning drawing commands back into layers: what the SVG and PDF readers share."""
