"""A design as it is read aloud: what counts as content, in what order, and in what language."""
