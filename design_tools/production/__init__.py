"""Getting a design onto a press: merged data, sheets and marks."""
