"""Getting updates from Telegram and messages to it, whatever the network does."""
