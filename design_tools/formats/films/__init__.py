"""Writers of moving pictures."""
