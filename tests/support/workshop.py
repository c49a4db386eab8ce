"""A person at work in one project, who earns signals and reconciles through the core."""

import uuid
from datetime import timedelta

from pydantic import SecretStr

from core.decisions import reconcile
from core.decisions.execution import carry_out
from core.entries.history import Act
from core.home import Home
from core.intake import storing
from core.intake.composing import by_hand
from core.projects.identity import project_at
from core.reports import ranking
from core.reports.explanation import explain
from core.review import answers
from core.scoring import checks
from core.scoring.context import turn_context
from core.scoring.score import Ordering
from core.skills.publish import visit
from core.transcripts.turn import Turn
from core.versions import queries
from hook.capture.credit import credits_of
from tests.support.entries import add, draft
from tests.support.files import write_skill

CLAUDE = turn_context("claude-code", "claude-sonnet")
CODEX = turn_context("codex", "gpt-5")
PASS, FAIL = 0, 1


class Workshop:
    def __init__(self, app, root):
        self.app, self.root = app, root

    @property
    def place(self):
        return visit(self.app, self.root)

    def write(self, name, text="Be brief.", harness=".claude"):
        return write_skill(self.root, name, text, harness)

    def text(self, name, harness=".claude"):
        """The last line of that copy, or None if there is no such copy."""
        file = self.root / harness / "skills" / name / "SKILL.md"
        return file.read_text().splitlines()[-1] if file.exists() else None

    def artifact(self, name):
        return checks.find_artifact(self.app, self.place, name)

    def verify(self, name, *exit_codes, context=CLAUDE):
        place = self.place
        credit = [checks.find_artifact(self.app, place, name)]
        for code in exit_codes:
            run = checks.start_run(self.app, place, ["make", "check"], context)
            checks.finish_run(self.app, run, code, credit)

    def draft(self, name, text="Quote for twelve seats"):
        """The id of an entry that the skill wrote, and that is due."""
        entry = by_hand(self.app.home, text, self.app.now() - timedelta(days=31), context=CLAUDE)
        return storing.add(self.app, entry, self.place, [name]).id

    def post(self, instructions, outcome):
        """A due post that was written with no skill, under that text of CLAUDE.md."""
        (self.root / "CLAUDE.md").write_text(instructions)
        turn = Turn("claude-code", "s", "t", str(self.root), "", "")
        credit = credits_of(self.app.home, project_at(self.root), turn)
        [entry] = storing.store_turn(
            self.app, [draft(self.app, surface="post")], self.place, credit
        )
        self.answer(entry.id, outcome)

    def answer(self, entry_id, outcome):
        act, value = (Act.UNDO, "") if outcome == "undo" else (Act.LABEL, outcome)
        answers.answer(self.app, answers.Answer(entry_id, act, value), "test")

    def label(self, name, *outcomes):
        for outcome in outcomes:
            self.answer(self.draft(name), outcome)

    def results(self, name, wins, of, rest="neutral", **fields):
        """Due and answered entries for the present text, with the wins first. Returns their ids."""
        place, ids = self.place, []
        for number in range(of):
            entry = draft(self.app, summary="A mail", **fields)
            ids.append(storing.add(self.app, entry, place, [name]).id)
            if outcome := "positive" if number < wins else rest:
                self.answer(ids[-1], outcome)
        return ids

    def rank(self, context=CLAUDE, **ordering):
        return ranking.rank(self.app, Ordering(**ordering), self.place.scope_ids, context).scores

    def explain(self, name):
        return explain(self.app, self.artifact(name).id, CLAUDE)

    def score(self, name):
        return self.explain(name).status.score

    def preview(self, **query):
        return _actions(reconcile.preview(self.app, self._query(**query)))

    def approve(self, batch=None, **query):
        return _actions(reconcile.approve(self.app, self._query(**query), batch or _new(), "test"))

    def apply(self, **query):
        actions = self.approve(**query)
        carry_out(self.app)
        return actions

    def promote(self, name, text):
        self.write(name, text)
        self.verify(name, PASS, PASS)
        assert self.apply() == {name: "install"}

    def undo(self, name):
        return reconcile.undo(self.app, "test", self.artifact(name).id)[0]

    def revert(self, name, version):
        skill = self.artifact(name).id
        wanted = queries.of(self.app, skill).numbered(version).id
        reconcile.apply(self.app, reconcile.Query(artifact_id=skill, restore=wanted), "test")

    def _query(self, **query):
        return reconcile.Query(self.place.scope_ids, **query)


def earn(app, project, name, *outcomes, text="Be brief.", **fields):
    file = write_skill(project, name, text)
    for outcome in outcomes:
        add(app, project=project, skills=[name], outcome=outcome, **fields)
    return file


def on_another_machine(me, open_app, user):
    """A colleague with a home folder of their own, on the same ledger."""
    file = me.app.ledger.file
    shared = {"database_url": SecretStr(f"sqlite:///{file}")} if file else {}
    app = open_app(Home(user / "outcome", user).create(), cooldown_seconds=0, **shared)
    (user / "site/.codex").mkdir(parents=True)
    return Workshop(app, user / "site")


def _actions(plan):
    return {status.artifact.name: status.decision.action for status in plan.actions}


def _new():
    return uuid.uuid4().hex
