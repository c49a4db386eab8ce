"""Rules, use cases and storage. Nothing here knows about Telegram or a terminal."""

__version__ = "0.1.0"
