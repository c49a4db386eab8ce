"""What joins several subjects, for a person or an agent to read."""
