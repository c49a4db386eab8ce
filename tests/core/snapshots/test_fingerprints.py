import hashlib

import pytest

from core.errors import OutcomeError
from core.skills.model import check_name
from core.snapshots import archive, bundle
from core.snapshots.bundle import Bundle, File, read_bundle
from core.snapshots.fingerprint import card_hashes, link_targets
from tests.support.files import write_skill


def sha(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def skill(project):
    return write_skill(project, "deploy").parent


def test_a_lone_skill_file_is_named_by_its_own_hash(skill):
    assert read_bundle(skill).hashes.names == (sha((skill / "SKILL.md").read_bytes()),) * 2


def test_editing_or_renaming_a_helper_makes_another_text(skill):
    seen = [read_bundle(skill).hashes]
    for content in ("echo one", "echo two"):
        (skill / "run.sh").write_text(content)
        seen.append(read_bundle(skill).hashes)
    (skill / "run.sh").rename(skill / "go.sh")
    assert len({*seen, read_bundle(skill).hashes}) == 4


@pytest.mark.parametrize("name", ["skill.json", "docs/.DS_Store", "__pycache__/tool.pyc"])
def test_sidecars_and_bytecode_leave_the_text_as_it_is(skill, name):
    before = read_bundle(skill).hashes
    (skill / name).parent.mkdir(exist_ok=True)
    (skill / name).write_text("noise")
    assert read_bundle(skill).hashes == before


def test_a_bundle_has_a_hash_for_each_of_brigades_two_file_orders():
    def listed(*names):
        return sha("".join(f"{name}\0{sha(b'x')}\0" for name in names).encode())

    files = dict.fromkeys(["ref.md", "ref/a.md", "SKILL.md"], File(b"x"))
    assert Bundle(files).hashes.names == (
        listed("SKILL.md", "ref/a.md", "ref.md"),
        listed("SKILL.md", "ref.md", "ref/a.md"),
    )


def test_crlf_is_another_text_and_is_warned_about(skill):
    before = read_bundle(skill)
    (skill / "SKILL.md").write_bytes(before.files["SKILL.md"].data.replace(b"\n", b"\r\n"))
    after = read_bundle(skill)
    assert after.hashes != before.hashes
    assert "CRLF" in after.warnings[0]


def test_a_helper_linked_from_outside_is_not_hashed_and_is_warned_about(skill, project):
    before = read_bundle(skill).hashes
    (project / "shared.sh").write_text("echo")
    (skill / "run.sh").symlink_to(project / "shared.sh")
    after = read_bundle(skill)
    assert after.hashes == before
    assert "run.sh is a link" in after.warnings[0]


def test_a_bundle_over_the_limit_is_refused(skill):
    with (skill / "model.bin").open("wb") as file:
        file.truncate(bundle.MAX_BYTES)
    with pytest.raises(OutcomeError, match="over the limit"):
        read_bundle(skill)


def test_editing_a_card_changes_every_card_that_reaches_it():
    cards = {"a": b"[[b]]", "b": b"[[c]]", "c": b"[[a]] old", "d": b"alone"}
    before, after = card_hashes(cards), card_hashes(cards | {"c": b"[[a]] new"})
    assert {name for name in cards if before[name] != after[name]} == {"a", "b", "c"}


def test_a_dead_link_counts_for_nothing_until_its_card_exists():
    card = b"[[later]] and [[a]]"
    assert card_hashes({"a": card})["a"].fingerprint == sha(card)
    assert card_hashes({"a": card, "later": b""})["a"].fingerprint != sha(card)


def test_a_link_is_reduced_to_the_cards_name():
    assert link_targets(b"[[ cards/Tone.md#voice|how ]] [[no\nlink]]") == ["tone"]


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "a\0", "x" * 300])
def test_a_name_that_is_no_single_folder_is_refused(name):
    with pytest.raises(OutcomeError):
        check_name(name)


def test_a_snapshot_gives_back_bytes_and_modes():
    original = Bundle({"SKILL.md": File(b"\xff\0"), "bin/run": File(b"echo", executable=True)})
    assert archive.unpack(archive.pack(original), original.hashes.fingerprint) == original


@pytest.mark.parametrize("path", ["../up.md", "/top.md", "a/../../up.md", "a//b"])
def test_a_snapshot_with_a_path_that_leaves_its_folder_is_refused(path):
    astray = Bundle({"SKILL.md": File(b""), path: File(b"")})
    with pytest.raises(OutcomeError, match="leaves"):
        archive.unpack(archive.pack(astray), astray.hashes.fingerprint)


@pytest.mark.parametrize("stored", [b"{", b"[]", archive.pack(Bundle({"SKILL.md": File(b"b")}))])
def test_a_damaged_or_altered_snapshot_is_refused(stored):
    with pytest.raises(OutcomeError, match="refused"):
        archive.unpack(stored, sha(b"a"))
