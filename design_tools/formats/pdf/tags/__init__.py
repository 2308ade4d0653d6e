"""The logical structure that makes a PDF accessible, after ISO 32000-1, 14.7 and 14.8, and PDF/UA-1."""
