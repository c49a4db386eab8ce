"""Wording for the commands that print more than a few lines."""
