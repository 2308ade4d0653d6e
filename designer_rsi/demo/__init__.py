"""The whole loop, offline, in a throwaway home."""
