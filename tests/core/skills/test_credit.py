"""Instruction files, and the texts that only an old transcript shows."""

import shutil
from contextlib import suppress
from datetime import timedelta

import pytest

from core.errors import OutcomeError
from core.intake import crediting, storing
from core.projects.identity import project_at
from core.skills import texts
from core.transcripts.steps import Instructions, LoadedSkill
from core.transcripts.turn import Turn
from core.versions import diffs, minor, queries
from hook.capture.credit import credits_of
from tests.support.entries import draft
from tests.support.files import commit, git, put, tree
from tests.support.marks import on_both

POSTS = "CLAUDE.md:post"


@pytest.fixture
def drafted(me, clock):
    """Stores a post, written `days_ago` with a skill's text or under the instructions shown."""

    def drafted(*shown, skill=None, text=None, days_ago=0):
        clock.advance(minutes=1)
        loaded = (LoadedSkill(skill, f".claude/skills/{skill}", text),) if skill else ()
        turn = Turn("claude-code", "s", "t", str(me.root), "", "")._replace(
            skills=loaded,
            started_at=(clock() - timedelta(days=days_ago)).timestamp(),
            instructions=lambda: tuple(Instructions(str(path), said) for path, said in shown),
        )
        earned = credits_of(me.app.home, project_at(me.root), turn, is_past=bool(days_ago))
        entry = draft(me.app, surface="post", days_ago=days_ago)
        return storing.store_turn(me.app, [entry], me.place, earned)[0]

    return drafted


def versions(me, name):
    """Each version's last line, and the number of the one in use."""
    artifact = me.artifact(name)
    lineage = queries.of(me.app, artifact.id)
    with me.app.ledger.read() as db:
        first = (version.texts[0].fingerprint for version in lineage.versions)
        bundles = [texts.bundle_of(db, me.app.home, artifact.id, one) for one in first]
    lines = [max(one.contents.items())[1].decode().splitlines()[-1] for one in bundles]
    return lines, lineage.current and lineage.current.number


@on_both
def test_work_with_no_skill_gives_the_instruction_file_versions_and_no_notice(me, drafted):
    for text in ("List features.", "Tell a story."):
        put(me.root, "CLAUDE.md", text)
        entry = drafted()
    assert (entry.skills, entry.instructions) == ((), POSTS)
    assert versions(me, "post") == versions(me, "claude.md") == (["List features.", text], 2)
    assert "+Tell a story." in diffs.diff(me.app, me.artifact(POSTS).id).whole
    assert minor.unannounced(me.app, 9) == []


def test_an_open_session_works_under_the_text_that_it_began_with(me, drafted):
    file = put(me.root, "CLAUDE.md", "<!-- Ours -->\nOne.\n\n")
    drafted()
    file.write_text("Two.")
    drafted()
    me.answer(drafted((file, "One.")).id, "positive")
    assert versions(me, POSTS) == (["One.", "Two."], 2)
    assert me.score(POSTS).current.helped == 0
    file.write_text("One.")
    drafted()
    assert me.score(POSTS).current.helped == 1


def test_a_persons_own_instructions_never_become_the_projects_text(me, home, drafted):
    own = [(home.user / ".claude/CLAUDE.md", "Mine."), (me.root / "CLAUDE.local.md", "Private.")]
    drafted(*own)
    assert me.artifact(POSTS).scope_id == me.place.home_scope
    drafted(*own, (me.root / "CLAUDE.md", "Ours."))
    assert versions(me, POSTS) == (["Ours."], 1)


def test_a_skill_takes_the_credit_from_the_instruction_file(me, drafted):
    assert drafted().instructions is None
    put(me.root, "CLAUDE.md")
    me.write("mail")
    assert drafted(skill="mail").instructions is None
    entry = drafted()
    wanted = [choice.artifact_id for choice in crediting.choices(me.app, entry.id)]
    entry = crediting.assign(me.app, entry.id, wanted)
    assert (entry.skills, entry.instructions) == (("mail",), None)


def test_old_instructions_take_their_places_by_date(me, drafted):
    file = put(me.root, "CLAUDE.md", "Three.")
    for text, days_ago in [("Two.", 10), ("Three.", 5), ("One.", 20)]:
        drafted((file, text), days_ago=days_ago)
    assert versions(me, POSTS) == (["One.", "Two.", "Three."], 3)


@on_both
def test_a_text_that_only_a_transcript_shows_is_an_earlier_version_that_is_not_restored(
    me, drafted
):
    put(me.write("mail", "Three.").parent, "tone.md")
    for text, days_ago in [("Two.", 10), ("One.", 20), ("Two.\n\nARGUMENTS: Dana", 5)]:
        drafted(skill="mail", text=text, days_ago=days_ago)
    assert versions(me, "mail")[0][:2] == ["One.", "Two."]
    assert (versions(me, "mail")[1], minor.unannounced(me.app, 9)) == (3, [])
    [file] = diffs.diff(me.app, me.artifact("mail").id).files
    assert file.summary == "SKILL.md: changed, +1 −1"
    with suppress(OutcomeError):
        me.revert("mail", 1)
    assert me.text("mail") == "Three."


@pytest.mark.parametrize("text", ["One.", None])
def test_an_earlier_text_that_git_has_can_be_restored(me, drafted, text):
    folder = me.write("mail", "One.").parent
    put(folder, "send.sh", "one", 0o755)
    git(me.root, "init", "-q")
    commit(me.root, "2026-01-01")
    first = tree(folder)
    put(me.write("mail", "Two.").parent, "send.sh", "two")
    drafted(skill="mail", text=text, days_ago=20)
    me.revert("mail", 1)
    assert tree(folder) == first


def test_a_skill_that_has_been_deleted_keeps_its_past(me, drafted):
    shutil.rmtree(me.write("mail").parent)
    assert drafted(skill="mail", text="One.", days_ago=20).skills == ("mail",)
    assert (versions(me, "mail"), me.artifact("mail").kind) == ((["One."], None), "skill")


@pytest.mark.parametrize(
    ("ignored", "text", "is_shared"),
    [
        ("", "Ours.", True),
        ("CLAUDE.md", "Mine.", False),
        ("", "<!-- Imported from: ~/me.md -->Mine.<!-- End of import from: ~/me.md -->", False),
    ],
)
def test_instructions_that_may_be_personal_stay_here(me, drafted, ignored, text, is_shared):
    put(me.root, ".gitignore", ignored)
    drafted((put(me.root, "CLAUDE.md", text), text))
    artifact = me.artifact(POSTS)
    with me.app.ledger.read() as db:
        assert [one.shared for one in texts.of_artifact(db, artifact.id)] == [is_shared]
