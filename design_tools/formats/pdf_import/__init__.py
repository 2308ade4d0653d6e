"""PDF pages opened as layers."""
