"""Reading designs: whether each is sound, and what is weak in it."""
