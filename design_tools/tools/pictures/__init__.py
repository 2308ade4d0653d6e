"""Placing, cropping, masking and mending pictures."""
