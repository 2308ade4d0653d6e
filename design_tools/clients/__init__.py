"""What is remembered of each client: names, a kit and written rules."""
