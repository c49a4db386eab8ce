"""Signals, and the scores that follow from them."""
