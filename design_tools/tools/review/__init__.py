"""Looking at a design, and checking it."""
