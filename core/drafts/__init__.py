"""Finding the messages in what an agent wrote, and telling a rewording from a new message."""
