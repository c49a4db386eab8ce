"""What became of entries, as the mailbox, an agent or the person tells it."""
