"""Which project a folder belongs to, and what the user wishes for it."""
