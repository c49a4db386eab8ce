"""Codex."""

from core.harnesses._model import SHARED_SHELF, Harness

HARNESS = Harness(
    key="codex",
    name="codex",
    title="Codex",
    folder=".codex",
    moved_by="CODEX_HOME",
    shelves=(".codex/skills", SHARED_SHELF),
    shell_variables=("CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID"),
)
