"""Word files, read for their structure and not their look."""
