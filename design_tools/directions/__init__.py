"""Two to four unlike answers to one brief: measuring them, presenting them, and carrying one on."""
