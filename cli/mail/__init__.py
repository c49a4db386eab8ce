"""`mail connect`, `mail sync` and `mail disconnect`."""
