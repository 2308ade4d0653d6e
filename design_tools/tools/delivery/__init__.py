"""Files in and out, other sizes, merged data and the press."""
