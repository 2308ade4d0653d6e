"""Long documents: blocks of ordinary layers that flow through frames and pages."""
