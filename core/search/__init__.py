"""The search index, and finding entries with it."""
