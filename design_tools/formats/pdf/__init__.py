"""PDF and PDF/X-4, written straight from placed layers."""
