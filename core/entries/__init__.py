"""High-stakes outputs and how they turned out."""
