"""A rule-based stand-in for a model, behind a real Messages API. It exercises the machinery and has no taste."""
