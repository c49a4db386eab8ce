"""A turn's output: its reply, or a draft that the agent saved to a file."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from core.stakes import reasons
from core.stakes.classifier import Assessment, classify
from core.stakes.model import Model
from core.stakes.phrases import has_phrase

MOST_DRAFTS = 10
_PROSE_SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".txt", ".text", ".eml", ".rst"})
_PROJECT_FILES = frozenset({
    "agents", "architecture", "authors", "changelog", "changes", "claude", "cmakelists",
    "code_of_conduct", "commit_msg", "constraints", "contributing", "design", "gemini", "history",
    "implementation_plan", "licence", "license", "memory", "notes", "notice", "plan", "pr_body",
    "pr_description", "pull_request_template", "readme", "release_notes", "requirements",
    "roadmap", "robots", "security", "skill", "spec", "tasks", "todo",
})  # fmt: skip
_PROJECT_FOLDERS = frozenset({
    ".claude", ".codex", ".cursor", ".gemini", ".git", ".github", "adr", "doc", "docs", "fixtures",
    "memory", "node_modules", "plans", "rfcs", "skills", "specs", "templates", "test", "testdata",
    "tests",
})  # fmt: skip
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
    texts = [text for path, text in dict(written).items() if _may_hold_draft(path)][-MOST_DRAFTS:]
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


def _may_hold_draft(path: str) -> bool:
    file = PurePosixPath(path.lower())
    name = file.name.partition(".")[0].replace("-", "_")
    return (
        file.suffix in _PROSE_SUFFIXES
        and name not in _PROJECT_FILES
        and _PROJECT_FOLDERS.isdisjoint(file.parent.parts[-_FOLDER_DEPTH:])
    )
