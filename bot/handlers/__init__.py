"""Each handler parses, calls the core and returns a `Reply`. None of them talks to Telegram.

Telegram may deliver an update twice, so running a handler again must change nothing.
"""
