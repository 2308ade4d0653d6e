"""One folder for each family of tools. They handle arguments and replies; the engine does the work."""
