"""Documents, revisions, assets and the user's folders."""
