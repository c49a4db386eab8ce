"""Skills and memory files: where they are, and which text they hold."""
