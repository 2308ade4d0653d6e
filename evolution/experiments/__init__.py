"""Comparing banks, and repeating the paper's experiment."""
