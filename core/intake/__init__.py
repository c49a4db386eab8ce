"""Storing new entries and their drafts, and crediting the skills that wrote them."""
