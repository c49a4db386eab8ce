"""Making a new entry fit to store: its text cleaned, masked and within limits."""

import re
import uuid
from dataclasses import replace
from datetime import datetime

from core.classifier.classify import classify
from core.classifier.model import load_model
from core.classifier.summary import summarise
from core.entries.model import Json, Origin
from core.home import Home
from core.intake.model import NewEntry
from core.redaction import redact, redact_json
from core.surfaces import Surface, check_window

MAX_OUTPUT = 20_000
MAX_REQUEST = 4_000
MAX_REMARK = 1_000  # A summary, a prediction or a note.
_MAX_NAME = 200
_WHOLE_AS_SUMMARY = 280
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def made_safe(entry: NewEntry) -> NewEntry:
    """An entry without a summary gets one from its output, once that is masked."""
    output = redact(entry.output, MAX_OUTPUT, beside=entry.request)
    return replace(
        entry,
        summary=redact(entry.summary, MAX_REMARK) or summarise(output),
        request=entry.request and redact(entry.request, MAX_REQUEST, beside=entry.output),
        correction=entry.correction and redact(entry.correction, MAX_REQUEST, beside=entry.output),
        output=output,
        prediction=entry.prediction and redact(entry.prediction, MAX_REMARK, beside=entry.request),
        recipient=entry.recipient and redact(entry.recipient, _MAX_NAME, beside=entry.request),
        session_id=entry.session_id and _safe_id(entry.session_id),
        stake_signals=tuple(redact_json(entry.stake_signals)),
        classifier_metadata=redact_json(entry.classifier_metadata),
        critic_verdict=redact_json(entry.critic_verdict),
        context=redact_json(entry.context),
        extra=redact_json(entry.extra),
    )


def by_hand(
    home: Home,
    text: str,
    at: datetime,
    *,
    key: str | None = None,
    surface: Surface | None = None,
    window_days: int | None = None,
    prediction: str | None = None,
    context: Json | None = None,
    recipient: str | None = None,
    probability: float | None = None,
) -> NewEntry:
    """An output that the hook missed. Its surface is guessed unless it is given."""
    text = text.strip()
    entry = NewEntry(
        key=key or f"manual:{uuid.uuid4().hex}",
        origin=Origin.MANUAL,
        timestamp=at,
        surface=surface or _likely_surface(home, text),
        summary=text if len(text) <= _WHOLE_AS_SUMMARY else "",
        output=text,
        prediction=prediction,
        probability=probability,
        recipient=recipient,
        window_days=window_days and check_window(window_days),
        stake_signals=("manual",),
        context=context,
    )
    return made_safe(entry)


def _safe_id(session_id: str) -> str:
    """A UUID is long enough to have masking load its slowest detectors, which would pass it."""
    return session_id if re.fullmatch(_UUID, session_id) else redact(session_id, _MAX_NAME)


def _likely_surface(home: Home, text: str) -> Surface:
    assessment = classify("", text, load_model(home.model)[0])
    return assessment.surface if assessment.high else Surface.OTHER
