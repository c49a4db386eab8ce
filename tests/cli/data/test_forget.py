"""`forget`, and the sweep that erases removed notes and stray pastes."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from core.entries import queries
from core.entries.evidence import MailState
from core.forgetting import choosing, erasing
from core.mail import recording
from core.review import answers, inbox
from core.search import finding
from core.store.engines import copy_sqlite
from hook.delivery import sync
from tests.support.agent import Agent
from tests.support.entries import add, outcomes
from tests.support.files import write_skill
from tests.support.killing import killed_at
from tests.support.marks import on_both

HIS_WORDS = ("zoltan", "quillfeather", "sabbatical", "thursday suits")


def mail(name, firm):
    body = f"I saw that {firm} is opening a second warehouse. Could we talk about a pilot?"
    return f"Subject: A short pilot\n\nHi {name},\n\n{body}\n\nBest,\nSam"


@pytest.fixture
def write_to(app, project):
    """Each in a session of its own, through the hook."""
    write_skill(project, "cold-email")

    def write_to(name, firm):
        agent, at = Agent(app.home, project), app.now() - timedelta(days=40)
        agent.finish(
            at, f"Draft a cold email to {name} at {firm}.", mail(name, firm), skill="cold-email"
        )
        sync(app)

    return write_to


@pytest.fixture
def zoltan(app, write_to, outcome):
    """Entry 1, with every kind of word that an entry can have. Entry 2 is to someone else."""
    write_to("Zoltan", "Quillfeather")
    write_to("Lee", "Globex")
    answers.note(app, 1, "On a sabbatical", "someone", "message 1")
    recording.suggest(app, 1, MailState.REPLIED, "Thursday suits me")
    inbox.keep(app, "message 2", "Thursday suits me", "Zoltan")
    outcome("label", 1, "positive")
    assert finding.find(app, "Quillfeather", 5).total == 1


def stored(app):
    """Every byte under the home, and in the files of the database's tables and indexes."""
    files = list(app.home.path.rglob("*"))
    if not app.ledger.file:
        with app.ledger.read() as db:
            db.exec_driver_sql("CHECKPOINT")
            folder = db.exec_driver_sql("SHOW data_directory").scalar()
            ours = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE oid >= 16384"
            files += [Path(folder, name) for name in db.exec_driver_sql(ours).scalars() if name]
    # Closing a file drops this process's locks on it, so SQLite must hold none.
    app.ledger.close()
    return b"".join(file.read_bytes() for file in files if file.is_file()).lower()


def left(app, words=HIS_WORDS):
    kept = stored(app)
    return [word for word in words if word.encode() in kept]


@on_both
def test_a_persons_words_go_from_every_file_and_the_result_stays(app, zoltan, outcome):
    assert "add --yes" in outcome("forget", "--person", "Zoltan").out
    assert left(app) == list(HIS_WORDS)

    assert outcome("forget", "--person", "Zoltan", "--yes").code == 0
    outcome("backup")

    assert left(app, (*HIS_WORDS, "globex")) == ["globex"]
    assert outcome("explain", "cold-email", "--json").json["versions"][0]["wins"] == 1
    assert finding.find(app, "pilot", 5).total == 1


def test_the_copy_from_before_a_migration_loses_them_too(app, zoltan, outcome):
    copy = app.ledger.file.with_name("ledger.sqlite.schema-0002.bak")
    copy_sqlite(app.ledger.file, copy)
    outcome("forget", 1, "--yes")
    assert left(app) == []
    assert b"Globex" in copy.read_bytes()


def test_a_copy_of_the_first_schema_keeps_all_but_the_forgotten(home, outcome):
    copy_sqlite(Path(__file__).parents[2] / "released/0001/ledger.sqlite", home.ledger)
    before = [entry["output"] for entry in outcome("list", "--json").json if entry["id"] != 1]
    assert outcome("forget", 1, "--yes").code == 0
    with closing(sqlite3.connect(home.path / "ledger.sqlite.schema-0001.bak")) as db:
        kept = [output for (output,) in db.execute("SELECT output FROM entries")]
    assert sorted(kept) == sorted(["", *before])


def test_the_backups_that_hold_them_are_named_and_restoring_one_brings_nothing_back(
    app, zoltan, outcome, project
):
    outcome("backup", project / "before.sqlite")
    done = outcome("forget", 1, "--yes", "--json").json
    assert (done["entries"], done["backups"]) == ([1], [str(project / "before.sqlite")])

    outcome("restore", project / "before.sqlite", "--replace")
    sync(app)
    assert (left(app), outcomes(app)) == ([], ["positive", None])


def test_a_name_that_fits_several_people_lists_them_and_erases_nothing(app, write_to, outcome):
    for firm in ("Contoso", "Initech", "Contoso"):
        write_to("Dana", firm)
    refused = outcome("forget", "--person", "Dana", "--yes")
    assert (refused.code, "Contoso" in refused.err, "Initech" in refused.err) == (1, True, True)
    assert left(app, ["contoso", "initech"]) == ["contoso", "initech"]

    outcome("forget", "--person", "Dana at Contoso", "--yes")
    assert left(app, ["contoso", "initech"]) == ["initech"]


@pytest.mark.parametrize(
    ("name", "found", "mentions"),
    [
        ("DANA@acme.example", [1], [3]),
        ("Dana Lee", [1], [3]),
        ("Dr. Okafor", [2], []),
        ("Priya", [4], []),
    ],
)
def test_a_person_is_known_by_address_name_or_summary(app, outcome, name, found, mentions):
    add(app, "A quote", recipient="Dana Lee <dana@acme.example>")
    add(app, "Dear Dr. Okafor", recipient="Dr. Okafor")
    add(app, "Dana Lee sent me to you", recipient="Lee Park")
    outcome("add", "Asked Priya for a raise")
    plan = outcome("forget", "--person", name, "--json").json
    assert (plan["entries"], plan["mentioned_in"]) == (found, mentions)


@pytest.mark.parametrize(
    "arguments", [(), (1, "--person", "Dana"), (1, 99), ("--person", "Nobody"), ("--person", "%")]
)
def test_a_request_that_is_unclear_erases_nothing(app, outcome, arguments):
    add(app, recipient="Dana")
    refused = outcome("forget", *arguments, "--yes")
    assert (refused.code > 0, refused.err.count("\n")) == (True, 1)
    assert queries.look_up(app, 1).recipient == "Dana"


def test_a_thread_goes_whole_and_is_not_asked_about_again(app, outcome):
    for text in ("A quote", "A nudge", "A post"):
        add(app, text)
    outcome("thread", 2, 1)
    outcome("forget", 2, "--yes")
    assert [entry["id"] for entry in outcome("list", "--due", "--json").json] == [3]
    assert outcome("forget", 1, "--yes").out == "That is forgotten already.\n"


def test_the_request_that_a_batch_shares_goes_from_all_of_it(app, project, outcome):
    both = f"{mail('Zoltan', 'Quillfeather')}\n\n---\n\n{mail('Lee', 'Globex')}"
    request = "Write cold emails to Zoltan at Quillfeather and to Lee at Globex."
    Agent(app.home, project).finish(app.now(), request, both)
    (app.home.spool / "1-1.claude.turn.rejected").write_text(request)

    assert outcome("forget", "--person", "Zoltan", "--yes", "--json").json["entries"] == [1]
    assert left(app, (*HIS_WORDS, "globex")) == ["globex"]


def test_a_kill_leaves_the_entry_whole_and_it_can_be_run_again(app, zoltan):
    plan = choosing.of_entries(app, [1])
    for step in count():
        if not killed_at(step, lambda: erasing.forget(app, plan, "test"), app):
            break
        assert queries.look_up(app, 1) == plan.entries[0]
    assert (step > 0, left(app)) == (True, [])


def test_what_a_long_read_kept_in_the_files_goes_at_the_next_sync(zoltan, open_app, monkeypatch):
    monkeypatch.setattr("core.store.engines.LOCK_WAIT_SECONDS", 0)
    app = open_app()
    with app.ledger.read() as reader:
        reader.exec_driver_sql("SELECT * FROM entries").all()
        erasing.forget(app, choosing.of_entries(app, [1]), "test")
    assert left(app)
    sync(app)
    assert left(app) == []


@on_both
def test_a_removed_note_and_a_stray_paste_go_after_a_day(app, clock):
    add(app)
    removed = answers.note(app, 1, "On a sabbatical", "someone", "message 1")
    answers.note(app, 1, "Wants twelve seats", "someone", "message 2")
    finding.find(app, "sabbatical", 5)
    answers.remove_note(app, 1, removed.id, "someone")
    inbox.keep(app, "message 3", "Meant for Zoltan")
    words = ("sabbatical", "zoltan", "twelve seats")

    clock.advance(hours=23)
    sync(app)
    assert left(app, words) == list(words)
    clock.advance(hours=2)
    sync(app)
    assert left(app, words) == ["twelve seats"]


def test_a_note_that_came_after_forgetting_can_be_forgotten_too(app, outcome):
    add(app)
    outcome("forget", 1, "--yes")
    answers.note(app, 1, "On a sabbatical", "someone", "message 1")
    outcome("forget", 1, "--yes")
    assert left(app) == []


@on_both
def test_an_entry_that_names_them_only_in_its_request_or_a_column_is_named(app, outcome):
    add(app, recipient="Zoltan")
    add(app, recipient="Lee", request="As for Zoltan, but shorter")
    add(app, recipient="Mei", extra={"Referred by": "Zoltan"})
    assert outcome("forget", "--person", "Zoltan", "--json").json["mentioned_in"] == [2, 3]


def test_of_the_turns_set_aside_only_those_that_name_the_person_go(app, outcome):
    add(app, recipient="Al")
    for name, text in [("his", r"Write to\nAl"), ("other", "Also a proposal for Sally")]:
        (app.home.spool / f"{name}.claude.turn.rejected").write_text(text)
    outcome("forget", "--person", "Al", "--yes")
    assert [file.name for file in app.home.spool.glob("*.rejected")] == [
        "other.claude.turn.rejected"
    ]
