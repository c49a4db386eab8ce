"""Whom to chase, what a win was worth, and which messages are one thread."""
