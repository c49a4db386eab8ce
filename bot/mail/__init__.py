"""What the mailbox brings to the chat."""
