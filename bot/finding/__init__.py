"""Lists, searches and replies that arrive: their buttons, handlers and screens."""
