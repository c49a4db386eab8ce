"""A first message and its follow-ups: who is in one, whom to chase, what a win was worth."""
