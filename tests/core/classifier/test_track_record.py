from core.classifier.track_record import is_proven
from core.entries.history import Act
from core.review import answers, teaching
from core.review.answers import Answer
from tests.support.marks import on_both


@on_both
def test_a_skill_is_proven_by_drafts_that_were_kept_until_some_are_dismissed(me):
    def proven():
        teaching.refresh(me.app)
        return is_proven(me.app.home, ["other", "pricing"])

    me.write("pricing")
    me.answer(me.draft("pricing", "Quote one"), "negative")
    me.answer(me.draft("pricing", "Quote two"), "unknown")
    assert not proven()
    me.answer(me.draft("pricing", "Quote three"), "positive")
    assert proven()
    dismissal = Answer(me.draft("pricing", "A rota"), Act.VOID, "not_high_stakes")
    answers.answer(me.app, dismissal, "test")
    assert not proven()
