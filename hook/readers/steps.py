"""Released names, which now live in `core.transcripts.steps`."""

from core.transcripts.steps import (
    Change,
    Edit,
    Event,
    Invoked,
    Prompt,
    Removed,
    Said,
    Step,
    object_in,
    objects_in,
    tagged,
    text_in,
    texts_in,
)

__all__ = [
    "Change",
    "Edit",
    "Event",
    "Invoked",
    "Prompt",
    "Removed",
    "Said",
    "Step",
    "object_in",
    "objects_in",
    "tagged",
    "text_in",
    "texts_in",
]
