"""Cards and rounds: their buttons, handlers and screens."""
