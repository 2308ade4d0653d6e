"""Remembering clients: who a brief is for, what comes with it, and what may become a rule."""
