"""Forgetting a thread from its card."""
