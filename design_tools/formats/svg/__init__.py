"""SVG, in and out."""
