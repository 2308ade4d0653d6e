"""PowerPoint files, in."""
