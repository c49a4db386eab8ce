"""Promoting the skills that help and rolling back the edits that hurt."""
