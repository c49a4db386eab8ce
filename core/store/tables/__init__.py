"""The ledger's tables. Any change here needs a migration in `alembic/versions/`."""

from core.store.tables._artifacts import (
    artifacts,
    checkouts,
    holdings,
    revisions,
    scope_identities,
    scopes,
)
from core.store.tables._chat import chat_messages, digests, invitations, owners, state
from core.store.tables._entries import (
    drafts,
    entries,
    entry_skills,
    inbox,
    reviews,
    rounds,
    search_terms,
    search_words,
)
from core.store.tables._parts import metadata
from core.store.tables._scoring import decisions, runs, signals, tallies

__all__ = [
    "artifacts",
    "chat_messages",
    "checkouts",
    "decisions",
    "digests",
    "drafts",
    "entries",
    "entry_skills",
    "holdings",
    "inbox",
    "invitations",
    "metadata",
    "owners",
    "reviews",
    "revisions",
    "rounds",
    "runs",
    "scope_identities",
    "scopes",
    "search_terms",
    "search_words",
    "signals",
    "state",
    "tallies",
]
