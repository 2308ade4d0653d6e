"""PowerPoint files, out. `pptx_import` reads them."""
