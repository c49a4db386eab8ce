"""A skill's files: which of them are its text, keeping copies, and rewriting them safely."""
