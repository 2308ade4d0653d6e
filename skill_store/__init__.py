"""SKILL.md files: their versions, lint and retrieval."""
