"""The ledger's tables. Any change here needs a migration in `alembic/versions/`."""

from core.store.tables.chat_tables import chat_messages, digests, message_parts, notices, state
from core.store.tables.entry_tables import drafts, entries, entry_skills, reviews, rounds
from core.store.tables.mail_tables import evidence, mailboxes
from core.store.tables.parts import metadata
from core.store.tables.people_tables import invitations, machines, owners
from core.store.tables.score_tables import decisions, runs, signals, tallies
from core.store.tables.search_tables import inbox, search_terms, search_words
from core.store.tables.skill_tables import (
    artifacts,
    checkouts,
    holdings,
    revisions,
    scope_identities,
    scopes,
)

__all__ = [
    "artifacts",
    "chat_messages",
    "checkouts",
    "decisions",
    "digests",
    "drafts",
    "entries",
    "entry_skills",
    "evidence",
    "holdings",
    "inbox",
    "invitations",
    "machines",
    "mailboxes",
    "message_parts",
    "metadata",
    "notices",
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
