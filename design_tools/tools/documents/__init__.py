"""Documents, their pages and their history."""
