"""Seeded histories of edits, pulls, labels, decisions, undos and kills, on three clones."""

import random
from contextlib import suppress

import pytest

from core.decisions import pending
from core.decisions.execution import carry_out
from core.errors import OutcomeError
from core.skills import retrieval, texts
from core.skills.publish import publish_known
from tests.support.files import make_clone, put, tree
from tests.support.killing import killed_at
from tests.support.workshop import FAIL, PASS, Workshop, on_another_machine

STEPS = 30
TEXT = ("SKILL.md", "SKILL.md", "SKILL.md", "run.sh", "ref/tone.md")
NOT_TEXT = (".env", ".git/info/exclude", "node_modules/a.js", "res/quote.md")
SKILL = ".claude/skills/deploy"


class Team:
    """Two clones on one machine and a third on another, and a record of what their users did."""

    def __init__(self, clones, seed):
        self.clones, self.random = clones, random.Random(seed)
        self.written = {}  # The bytes that a user last put at each path of the text.
        self.others = {}  # The same, with modes, for what is not text.
        for clone in clones:
            self._write(clone.root / SKILL / "SKILL.md", "first")
            self._put_aside(clone.root / ".gitignore", "res/\n")
            self._put_aside(clone.root / ".claude/skills/lint/SKILL.md", "another skill")
            self.artifact = clone.artifact("deploy")

    def step(self):
        acts = {self.edit: 4, self.delete: 1, self.keep_aside: 2, self.pull: 3, self.praise: 3}
        acts |= {self.blame: 3, self.decide: 4, self.undo: 2, self.get_killed: 3, self.sync: 2}
        [act] = self.random.choices(list(acts), list(acts.values()))
        act(self.random.choice(self.clones))

    def edit(self, clone):
        self._write(self._copy(clone) / self.random.choice(TEXT), self._words())

    def delete(self, clone):
        file = self._copy(clone) / self.random.choice(TEXT[-2:])
        file.unlink(missing_ok=True)
        self.written.pop(file, None)

    def keep_aside(self, clone):
        text = f"res/\n{self._words()}"  # A copy that becomes a repository still ignores that.
        self._put_aside(self._copy(clone) / self.random.choice(NOT_TEXT), text)

    def pull(self, clone):
        source = self.random.choice(self.clones).root / SKILL
        for path in TEXT:
            if (source / path).exists():
                self._write(clone.root / SKILL / path, (source / path).read_text())

    def praise(self, clone):
        clone.verify("deploy", PASS)
        clone.label("deploy", "positive")

    def blame(self, clone):
        clone.verify("deploy", FAIL)
        clone.label("deploy", "negative")

    def decide(self, clone):
        clone.apply(redo=True)

    def undo(self, clone):
        with suppress(OutcomeError):  # There may be nothing to undo.
            clone.undo("deploy")

    def get_killed(self, clone):
        self.random.choice([self.praise, self.blame])(clone)
        clone.approve(redo=True)
        apps = [each.app for each in self.clones]
        killed_at(self.random.randrange(16), lambda: carry_out(clone.app), *apps)
        if self.random.random() < 0.5:
            self.edit(clone)
        self.sync(clone)

    def sync(self, clone):
        publish_known(clone.app)
        carry_out(clone.app)
        with clone.app.ledger.read() as db:
            assert pending.owed_by(db, clone.app.home.machine_id) == []

    def check(self):
        assert {path: tree(path.parent).get(path.name) for path in self.others} == self.others
        for clone in self.clones:
            self._check_files(clone)
            assert not [*clone.app.home.path.rglob("*.part"), *clone.app.home.path.glob("moves*")]

    def _check_files(self, clone):
        for name in tree(clone.root):
            path = clone.root / name
            assert path in self.others or name == ".git/config" or name.endswith(TEXT), path
        replaced = {
            data
            for path, data in self.written.items()
            if clone.root in path.parents and not (path.exists() and path.read_bytes() == data)
        }
        assert replaced <= self._retrievable(clone)

    def _retrievable(self, clone):
        app, artifact = clone.app, self.artifact
        names = [stored.fingerprint for stored in retrieval.stored(app, artifact)]
        with app.ledger.read() as db:
            bundles = [texts.snapshot_of(db, app.home, artifact.id, name) for name in names]
        return {data for bundle in bundles for data in bundle.contents.values()}

    def _copy(self, clone):
        copies = sorted(clone.root.glob(".*/skills/deploy/SKILL.md"))
        return self.random.choice([clone.root / SKILL, *(file.parent for file in copies)])

    def _write(self, file, text):
        self.written[file] = put(file.parent, file.name, text).read_bytes()

    def _put_aside(self, file, text):
        self.others[file] = (0o600, put(file.parent, file.name, text, 0o600).read_bytes())

    def _words(self):
        return f"words {self.random.random()}"


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 3])
def test_no_byte_is_lost_nothing_else_changes_and_no_temporary_file_stays(
    me, open_app, tmp_path, seed
):
    lee = on_another_machine(me, open_app, tmp_path.resolve() / "lee")
    clones = [me, Workshop(me.app, tmp_path.resolve() / "second"), lee]
    for clone in clones:
        (make_clone(clone.root, "git@example.com:acme/site.git") / ".codex").mkdir(exist_ok=True)
    team = Team(clones, seed)
    for _ in range(STEPS):
        team.step()
        team.check()
    for clone in clones:
        team.sync(clone)
    assert len({clone.artifact("deploy").fingerprint for clone in clones * 2}) == 1
