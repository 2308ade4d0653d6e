"""Doing a brief again, in a scratch home here or on a cluster."""
