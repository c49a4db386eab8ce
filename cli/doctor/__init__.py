"""`outcome doctor`. Its checks span the core, the hook and the bot."""
