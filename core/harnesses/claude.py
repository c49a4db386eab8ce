"""Claude Code."""

from core.harnesses._model import Harness

HARNESS = Harness(
    key="claude",
    name="claude-code",
    title="Claude Code",
    folder=".claude",
    moved_by="CLAUDE_CONFIG_DIR",
    shelves=(".claude/skills",),
    shell_variables=("CLAUDECODE",),
)
