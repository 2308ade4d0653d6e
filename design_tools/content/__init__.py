"""Ready-made layers: icons, price lists, tables, charts and codes."""
