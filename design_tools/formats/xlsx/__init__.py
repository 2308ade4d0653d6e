"""Reading workbooks as Excel shows them."""
