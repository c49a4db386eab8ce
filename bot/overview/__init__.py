"""/start, /status, /stats and the settings: their buttons, handlers and screens."""
