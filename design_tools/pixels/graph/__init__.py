"""Drawing a filter graph: what each primitive must cover, and then its pixels."""
