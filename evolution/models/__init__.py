"""One Protocol for a model, with the Messages API and an agent command behind it."""
