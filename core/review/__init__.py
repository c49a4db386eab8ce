"""Asking how entries turned out, and recording the answers."""
