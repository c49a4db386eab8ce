"""Entries as files: CSV, JSON and SQLite."""
