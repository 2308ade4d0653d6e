"""The studio: a local page for looking at documents and steering skills."""
