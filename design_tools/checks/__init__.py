"""Design lint and print preflight."""
