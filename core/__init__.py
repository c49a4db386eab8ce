"""Rules, use cases and storage. Nothing here knows about Telegram or a terminal."""
