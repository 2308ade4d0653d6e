"""One design at other sizes."""
