"""Edits that take more than a change of fields. Most need to know where layers lie."""
