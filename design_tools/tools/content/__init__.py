"""Ready-made layers: icons, codes, tables and charts."""
