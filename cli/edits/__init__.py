"""The commands that compare, promote and restore versions."""
