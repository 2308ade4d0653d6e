"""Destroying what lies under a region, so that no export can hold it."""
