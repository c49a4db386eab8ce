"""Deciding whether an output is worth asking about."""
