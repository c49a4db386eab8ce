"""Skills and cards: where they are, and which text they hold."""
