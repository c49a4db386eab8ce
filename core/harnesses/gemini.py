"""Gemini CLI."""

from core.harnesses._model import SHARED_SHELF, Harness

HARNESS = Harness(
    key="gemini",
    name="gemini-cli",
    title="Gemini CLI",
    folder=".gemini",
    moved_by="GEMINI_CLI_HOME",
    shelves=(".gemini/skills", SHARED_SHELF),
    shell_variables=("GEMINI_CLI",),
    moves_home=True,
)
