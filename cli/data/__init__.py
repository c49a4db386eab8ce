"""The commands that import, export and train."""
