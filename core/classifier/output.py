"""A turn's output: its reply, a draft that it showed before that, or one that it saved."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from core.classifier import reasons
from core.classifier.classify import Assessment, classify
from core.classifier.cues import asks_for_draft, has_draft_form
from core.classifier.model import Model
from core.classifier.phrases import has_phrase

MOST_DRAFTS = 10
_PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".txt", ".text", ".rst", ".adoc", ".eml", ".tex")
_OTHER_SUFFIXES = (".html", ".htm", ".csv", ".tsv")
_PROJECT_FILES = frozenset({
    "agents", "architecture", "authors", "changelog", "changes", "claude", "cmakelists",
    "code_of_conduct", "commit_msg", "constraints", "contributing", "design", "dockerfile",
    "gemini", "history", "implementation_plan", "licence", "license", "makefile", "memory",
    "notes", "notice", "package", "plan", "pr_body", "pr_description", "pull_request_template",
    "readme", "release_notes", "requirements", "roadmap", "robots", "security", "skill", "spec",
    "tasks", "todo", "tsconfig",
})  # fmt: skip
_PROJECT_FOLDERS = frozenset({
    ".claude", ".codex", ".cursor", ".gemini", ".git", ".github", "adr", "fixtures", "memory",
    "node_modules", "plans", "rfcs", "skills", "specs", "templates", "test", "testdata", "tests",
})  # fmt: skip
_MANUAL_FOLDERS = frozenset({"doc", "docs"})  # Mostly the project's own, but drafts land here too.
# Folders further up say where the project lives, not what the file is.
_FOLDER_DEPTH = 3


def assess_turn(
    request: str,
    reply: str,
    written: Sequence[tuple[str, str]],
    model: Model,
    always: Sequence[str] = (),
    never: Sequence[str] = (),
) -> tuple[Assessment, str]:
    """The assessment and the text it is about. `written` is (path, content), oldest first."""
    of_reply = classify(request, reply, model, always, never)
    files = dict(written).items()
    prose = [(path, text) for path, text in files if is_plain_prose(path)]
    texts = [text for path, text in prose if may_be_draft(request, path, text)][-MOST_DRAFTS:]
    if not texts:
        return of_reply, reply
    if has_phrase(never, request, reply, *texts):
        return of_reply._replace(high=False, reasons=(reasons.NEVER_PHRASE,)), reply

    assessed = {text: classify(request, text, model, always) for text in texts}
    drafts = {text: assessment for text, assessment in assessed.items() if assessment.high}
    if not drafts:
        return of_reply, reply
    best = max(drafts.values(), key=lambda assessment: assessment.probability)
    output = "\n\n".join(drafts)
    if of_reply.high and of_reply.probability > best.probability and len(reply) > len(output):
        return of_reply, reply  # The draft is in the reply, and the file is a note beside it.
    return best._replace(reasons=(*best.reasons, reasons.WRITTEN_TO_FILE)), output


def with_shown_draft(request: str, reply: str, said_before: Sequence[str]) -> str:
    """An agent may show its draft, call one more tool, and end the turn on a mere remark.

    `said_before` is newest first.
    """
    if not said_before or not asks_for_draft(request) or has_draft_form(reply):
        return reply
    draft = next(filter(has_draft_form, said_before), "")
    return f"{draft}\n\n{reply}".strip() if draft else reply


def is_prose(path: str) -> bool:
    """Whether a file of this name may be written for a person to read."""
    has_no_suffix = "." not in path.rpartition("/")[2]
    return is_plain_prose(path) or path.lower().endswith(_OTHER_SUFFIXES) or has_no_suffix


def is_plain_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE_SUFFIXES)


def may_be_draft(request: str, path: str, text: str) -> bool:
    """False for a project's own files, such as its README and its tests' samples."""
    file = PurePosixPath(path.lower())
    name = file.name.partition(".")[0].replace("-", "_")
    folders = set(file.parent.parts[-_FOLDER_DEPTH:])
    if name in _PROJECT_FILES or folders & _PROJECT_FOLDERS:
        return False
    return not folders & _MANUAL_FOLDERS or (asks_for_draft(request) and has_draft_form(text))
