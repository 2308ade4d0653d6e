"""CommonMark, with tables, footnotes, front matter and charts."""
