"""A page that is one drawing, at other sizes. Its parts have no roles, so they are told apart by what they paint."""
