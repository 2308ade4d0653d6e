"""The immutable layer tree. Plain data: nothing here imports Skia."""
