"""Photoshop files, in and out."""
