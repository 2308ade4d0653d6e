"""Text and fonts."""
