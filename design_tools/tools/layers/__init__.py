"""Ordering, moving, grouping and laying out layers."""
