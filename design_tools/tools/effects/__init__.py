"""Effects, filters, adjustments and warps."""
