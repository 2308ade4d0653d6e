"""Time: what each layer is doing at a moment, and the frames that follow from it."""
