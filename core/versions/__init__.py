"""A skill's versions, and whether an edit helped."""
