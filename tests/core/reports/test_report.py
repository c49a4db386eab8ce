import stat
from dataclasses import replace

import pytest

from core.decisions import reconcile
from core.decisions.reconcile import Query
from core.entries.evidence import MailState
from core.errors import OutcomeError
from core.mail import recording
from core.reports import report
from core.review import answers
from core.team import Viewer
from tests.support import entries
from tests.support.browser import page as page
from tests.support.corrections import shortened
from tests.support.files import write_skill
from tests.support.marks import on_both

MARKUP = '<img src=x onerror="document.title=1"></details><script>alert(1)</script>'


def test_the_page_tells_the_story_on_a_phone_in_the_dark_and_in_print(app, results, page, tmp_path):
    results("Open with their news.", 8, of=10)
    results(f"Open with {MARKUP}", 0, of=10, request=MARKUP, recipient=MARKUP)
    answers.note(app, 20, "x" * 300 + MARKUP, "someone", "note")
    report.save(app, tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 320, "height": 700})

    page.goto((tmp_path / "report.html").as_uri())

    first = page.locator("section").first.inner_text()
    assert "v2 wins 0 of 10 (0%), v1 won 8 of 10 (80%): worse" in first
    assert "I would go back to v1." in first
    old, new = (dot.bounding_box()["x"] for dot in page.locator("circle").all())
    assert new < old
    assert page.locator("ins").inner_text() == f"+Open with {MARKUP}"
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert (page.locator("img, script").count(), len(requests)) == (0, 1)
    shades = []
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        page.emulate_media(media=media, color_scheme=scheme)
        shades.append(page.evaluate("getComputedStyle(document.body).color"))
    assert shades[0] == shades[2] != shades[1]


@on_both
def test_it_names_decisions_and_shows_only_the_viewers_drafts(app, results):
    results("Open with their news.", 8, of=10, owner=1)
    results("Open with our product.", 0, of=10, owner=2, output="Runway is 14 months")
    entries.add(app, "Asked the landlord", owner=1)
    reconcile.apply(app, Query(), "someone")

    html = report.as_html(replace(app, viewer=Viewer(1)))

    assert all(words in html for words in ("Rolled back v2 to v1", "0 of 10", "Asked the landlord"))
    assert "Runway" not in html


def test_a_version_that_was_rolled_back_calls_for_no_edit(app, results):
    results("Open with their news.", 8, of=10)
    results("Open with our product.", 0, of=10)
    reconcile.apply(app, Query(), "someone")

    assert "did not win: 2 of 10 by the version in use" in " ".join(report.as_html(app).split())


def test_it_shows_lessons_and_a_thread_as_one(app, project):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", ["Dana", "Lee", "Mei"])
    entries.follow_up(app, "Dana", f"Any news? {MARKUP}", days_ago=0)
    recording.suggest(app, 1, MailState.REPLIED, f"Yes, call me. {MARKUP}")

    html = report.as_html(app)

    assert "You asked for “shorter” on 3 of 3 drafts." in html
    assert all(words in html for words in ("2 messages", "Any news?", "Yes, call me."))
    assert (html.count("<blockquote"), "<img" in html) == (3, False)


def test_it_says_what_it_leaves_out(app, monkeypatch):
    monkeypatch.setattr(report, "MAX_ENTRIES", 4)
    monkeypatch.setattr(report, "MAX_DRAFTS", 2)
    entries.add_many(app, 7)

    html = " ".join(report.as_html(app).split())

    assert (html.count("<blockquote"), html.count("Quote number")) == (2, 4)
    assert "Not listed: the oldest 3 entries." in html


def test_it_is_private_and_replaces_only_a_report(app, tmp_path):
    ours, theirs = tmp_path / "report.html", tmp_path / "index.html"
    theirs.write_text("<h1>Our site</h1>")

    for _ in range(2):
        report.save(app, ours)
    for other in (theirs, tmp_path):
        with pytest.raises(OutcomeError, match="is not a report"):
            report.save(app, other)

    assert stat.S_IMODE(ours.stat().st_mode) == 0o600
    assert theirs.read_text() == "<h1>Our site</h1>"
