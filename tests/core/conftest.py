import pytest

from tests.support.workshop import Workshop


@pytest.fixture
def me(database, open_app, project):
    """Works in a project that has two harnesses, with no cooldown."""
    (project / ".codex").mkdir()
    return Workshop(open_app(cooldown_seconds=0), project)
