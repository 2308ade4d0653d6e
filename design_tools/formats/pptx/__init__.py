"""PowerPoint files, out."""
