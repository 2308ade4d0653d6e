"""The drawing tree, which placed boxes are lowered into, and which Skia and every writer read."""
