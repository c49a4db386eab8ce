"""The chat's wording: pure functions from what the core returns to a `Screen`."""
