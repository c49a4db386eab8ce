"""Erasing what was written to and about a person. Results stay, with no text."""
