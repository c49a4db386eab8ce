"""What a message is to the earlier ones of its session."""
