"""Turns that an earlier release left in the spool."""

from typing import Any


def in_present_form(spooled: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held one entry and its skills, and version 2 wrapped each entry in a draft."""
    match spooled:
        case {"version": 1, "entry": entry, "skills": skills}:
            changed = {"entries": [entry], "credits": [{"skill": skill} for skill in skills]}
        case {"version": 2, "drafts": drafts}:
            changed = {"entries": [_unwrapped(draft) for draft in drafts]}
        case _:
            return spooled
    return spooled | changed | {"version": 3}


def _unwrapped(draft: dict[str, Any]) -> dict[str, Any]:
    entry, (turn, position) = draft["entry"], draft["id"]
    links = {"rewords": draft["rewords"], "follows": draft["follows"]}
    return {**entry, **links, "key": turn, "position": position, "correction": entry["request"]}
