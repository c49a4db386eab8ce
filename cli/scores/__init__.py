"""The commands that record checks and show scores."""
