"""The sidecar, which learns skills from logged work."""
