import pytest

from core.skills.publish import visit
from tests.support import entries
from tests.support.files import write_skill


@pytest.fixture
def results(app, project):
    """Gives the skill `pitch` a text, and that text some answered entries."""

    def results(text, wins, of, **fields):
        write_skill(project, "pitch", text)
        visit(app, project)
        for n in range(of):
            outcome = "positive" if n < wins else "neutral"
            entries.add(
                app,
                project=project,
                skills=["pitch"],
                outcome=outcome,
                **{"output": f"{text} Draft {n}, {outcome}."} | fields,
            )

    return results
