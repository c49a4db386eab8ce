"""An entry as it is stored."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from core.entries import queries
from core.intake import storing
from core.intake.composing import MAX_OUTPUT
from core.surfaces import infer_surface
from tests.support.entries import add, draft
from tests.support.marks import on_both


@on_both
def test_one_key_is_one_entry_and_refs_count_up_by_day(app):
    drafts = [draft(app, summary="Quote", key=f"turn {n % 6}") for n in range(18)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda entry: storing.add(app, entry), drafts))
    assert sorted(e.ref for e in queries.every(app)) == [
        f"rfb-2026-02-12-00{n}" for n in range(1, 7)
    ]


@on_both
def test_text_is_cleaned_masked_and_cut_with_a_mark(app):
    entry = add(app, "a\0b \ud83d password = 'hunter2hunter2' " + "word " * MAX_OUTPUT)
    assert entry.output.startswith("ab \ufffd password")
    assert "hunter2" not in entry.output + entry.summary
    assert entry.output.endswith("…")
    assert len(entry.output) <= MAX_OUTPUT


@pytest.mark.parametrize(
    ("rules", "text", "surface"),
    [
        (["draft:email", "doc-type:public-output"], "", "post"),
        ([], "**1/N** A thread", "post"),
        (["money:amount", "external:counterparty"], "", "outreach"),
        (["money:amount"], "for the event", "proposal"),
        (["domain"], "Sponsorships first", "positioning"),
        (["domain"], "Prevent it eventually", "recommendation"),
        ([], "", "other"),
    ],
)
def test_the_first_matching_rule_gives_the_surface(rules, text, surface):
    assert infer_surface(rules, text) == surface
