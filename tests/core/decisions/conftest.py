import pytest

from core.entries.history import Act
from core.intake import storing
from core.review import answers
from tests.support.entries import draft


@pytest.fixture
def results(me):
    """Gives the skill's present text answered entries, with the wins first. Returns their ids."""

    def results(wins, of, rest="neutral", name="mail", **fields):
        place, ids = me.place, []
        for number in range(of):
            ids.append(
                storing.add(me.app, draft(me.app, summary="A mail", **fields), place, [name]).id
            )
            if outcome := "positive" if number < wins else rest:
                answers.answer(me.app, answers.Answer(ids[-1], Act.LABEL, outcome), "test")
        return ids

    return results
