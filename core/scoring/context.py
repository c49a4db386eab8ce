"""The harness, model and platform under which a signal was earned."""

import platform
import re
import sys
from collections.abc import Mapping
from typing import Any

from core import __version__
from core.harnesses import all_harnesses
from core.snapshots.fingerprint import json_digest

Context = Mapping[str, Any]

UNKNOWN = "unknown"
# Agents that the hook does not run in. Their shells are known, so that they cannot grade either.
_OTHER_SHELLS = {"CURSOR_TRACE_ID": "cursor", "CURSOR_AGENT": "cursor", "OPENCODE": "opencode"}
_NAMING_VARIABLES = ("AI_AGENT", "AGENT")  # Any agent may set these, to its name or to 1.
_FAMILIES = {
    "claude": ("opus", "sonnet", "haiku", "fable", "claude"),
    "openai": ("codex", "gpt"),
    "xai": ("grok",),
    "google": ("gemini",),
}


def agent_variable(environ: Mapping[str, str]) -> str | None:
    """The variable that shows this to be an agent's shell, if there is one."""
    names = (*_harness_by_variable(), *_NAMING_VARIABLES)
    return next((name for name in names if environ.get(name)), None)


def shell_context(environ: Mapping[str, str], harness: str | None, model: str | None) -> Context:
    """`harness` and `model` are the settings, which beat what the environment shows."""
    harness = harness or environ.get("BRIGADE_CONTEXT_HARNESS", "").strip()
    model = (model or environ.get("BRIGADE_CONTEXT_MODEL", "")).strip()
    if harness:
        return _context(_slug(harness), "env", model, "env")
    if variable := agent_variable(environ):
        detected = _harness_by_variable().get(variable) or _slug(environ[variable])
        return _context(detected, "auto", model, "env")
    return _context(UNKNOWN, UNKNOWN, model, "env")


def turn_context(harness: str, model: str | None) -> Context:
    return _context(harness, "turn", model, "turn")


def capability_fingerprint(context: Context) -> str:
    facets = ("harness", "model_family", "platform", "python")
    return json_digest({facet: context.get(facet, UNKNOWN) for facet in facets})


def capability_label(context: Context | None) -> str:
    if not context:
        return UNKNOWN
    return f"{context.get('harness', UNKNOWN)}/{context.get('model_family', UNKNOWN)}"


def capability_words(context: Context | None) -> str:
    """The harness and the model's family, as far as they are known."""
    harness, family = ((context or {}).get(facet) for facet in ("harness", "model_family"))
    known = [str(part) for part in (harness, family) if part and part != UNKNOWN]
    return "/".join(known) or "no particular agent"


def _harness_by_variable() -> dict[str, str]:
    ours = {name: harness.name for harness in all_harnesses() for name in harness.shell_variables}
    return ours | _OTHER_SHELLS


def _context(harness: str, harness_source: str, model: str | None, model_source: str) -> Context:
    return {
        "harness": harness,
        "harness_source": harness_source,
        "model": model or UNKNOWN,
        "model_family": _family(model or UNKNOWN),
        "model_source": model_source if model else UNKNOWN,
        "outcome_version": __version__,
        "platform": platform.system(),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
    }


def _family(model: str) -> str:
    for family, words in _FAMILIES.items():
        if any(word in model.lower() for word in words):
            return family
    return UNKNOWN if model.lower() == UNKNOWN else "other"


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9._-]+", "-", name.strip().lower()).strip("-") or "harness"
