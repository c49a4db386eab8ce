"""Failures that the user can act on. Each message is one line and holds no secret."""


class OutcomeError(Exception):
    """The request was refused, and nothing was changed."""


class LedgerUnavailableError(OutcomeError):
    """The database is away, busy or full. The same request may succeed later."""
