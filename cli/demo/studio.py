"""The scratch machine: a project with skills, an agent, a mailbox and a clock to wind."""

import json
import os
import subprocess
import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from cli.demo import samples
from cli.demo.mailbox import SampleMailbox
from cli.demo.samples import Sample, SampleDraft
from core.app import App, utc_now
from core.decisions import reconcile
from core.decisions.reconcile import Query
from core.entries import queries
from core.entries.history import Act
from core.entries.model import Entry, Origin
from core.files import locked
from core.intake import drafts, storing
from core.intake.composing import made_safe
from core.intake.model import NewEntry
from core.mail.sync import sync as read_mailbox
from core.review import answers
from core.skills.publish import Workplace, visit
from hook import installer, spool
from hook.delivery import sync


class FastClock:
    """Runs like any clock, and can be set."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def __call__(self) -> datetime:
        return utc_now() + self._ahead

    def skip_to(self, moment: datetime) -> None:
        self._ahead = moment - utc_now()


class Studio:
    def __init__(self, app: App, clock: FastClock, maildir: Path) -> None:
        self.app, self.clock, self.mailbox = app, clock, SampleMailbox(maildir)
        self._project = app.home.user / samples.PROJECT
        self._skills = self._project / ".claude" / "skills"

    def furnish(self) -> None:
        """Skills that were written months ago, of which one has since earned its promotion."""
        # Its own .git keeps it apart from any repository that the temporary folder may be in.
        (self._project / ".git").mkdir(parents=True)
        today = self.clock()
        self.clock.skip_to(today - timedelta(days=max(s.days_ago for s in samples.HISTORY)))
        for name, text in samples.SKILLS.items():
            self.write_skill(name, text)
        self.clock.skip_to(today)
        self.remember(samples.HISTORY)
        reconcile.apply(self.app, Query(), "sample")
        for sample in samples.IN_THE_MAILBOX:
            self.mailbox.send(self.entry(sample))
        self.mailbox.receive_bounce(self.entry(samples.BOUNCED))
        self.read_mail()

    def entry(self, sample: Sample) -> Entry:
        return next(entry for entry in queries.every(self.app) if entry.key == sample.key)

    def read_mail(self) -> None:
        """As the bot does once an hour."""
        self.mailbox.date(self.clock())
        read_mailbox(self.app)

    def remember(self, history: Iterable[Sample]) -> None:
        """Enter them, with their answers, as the work of the skills as they are now."""
        place = visit(self.app, self._project)
        for sample in sorted(history, key=lambda sample: -sample.days_ago):
            self._remember(sample, place)

    def write_skill(self, name: str, text: str) -> None:
        """The ledger sees it at once, as it would at the agent's next turn."""
        (self._skills / name).mkdir(parents=True, exist_ok=True)
        about = f"name: {name}\ndescription: Writes a {name.replace('-', ' ')}."
        (self._skills / name / "SKILL.md").write_text(f"---\n{about}\n---\n{text}\n")
        visit(self.app, self._project)

    def read_skill(self, name: str) -> str:
        try:
            return (self._skills / name / "SKILL.md").read_text()
        except FileNotFoundError:  # A rollback is swapping the folder this very moment.
            return ""

    def finish_turn(self, draft: SampleDraft, skill: str) -> None:
        """End an agent's turn as Claude Code does, and wait until the hook has dealt with it."""
        home = self.app.home
        with locked(home.lock_file("triage")):  # Keeps the worker off until the turn is redated.
            subprocess.run(
                ["sh", "-c", installer.hook_command("claude", home.path)],
                input=self._payload(draft, skill),
                env={"HOME": str(home.user), "PATH": os.defpath},
                check=True,
            )
            for file in spool.waiting(home, spool.TURN):
                spool.redate(file, self.clock().timestamp())
        sync(self.app)

    def _payload(self, draft: SampleDraft, skill: str) -> bytes:
        session = str(uuid.uuid4())
        loaded = f"Base directory for this skill: {self._skills / skill}"
        call = {"type": "tool_use", "id": session, "name": "Skill", "input": {"skill": skill}}
        rows = (
            {"type": "user", "message": {"content": draft.request}},
            {"type": "assistant", "message": {"content": [call]}},
            {"type": "user", "isMeta": True, "message": {"content": loaded}},
        )
        stamp = {"timestamp": self.clock().isoformat()}
        transcript = self.app.home.user / f"{session}.jsonl"
        transcript.write_text("".join(json.dumps(stamp | row) + "\n" for row in rows))
        payload = {
            "session_id": session,
            "transcript_path": str(transcript),
            "cwd": str(self._project),
            "last_assistant_message": draft.reply,
        }
        return json.dumps(payload).encode()

    def _remember(self, sample: Sample, place: Workplace) -> None:
        draft = NewEntry(
            key=sample.key,
            origin=Origin.IMPORT,
            timestamp=self.clock() - timedelta(days=sample.days_ago),
            surface=samples.SURFACES[sample.skill],
            summary="",
            request=sample.draft.request,
            output=sample.draft.reply,
            prediction=sample.prediction,
            recipient=sample.reader and samples.address(sample.reader),
            machine_id=self.app.home.machine_id,
        )
        wordy = replace(draft, output=f"{samples.WORDY}\n\n{draft.output}")
        first = wordy if sample.correction else draft
        entry = storing.add(self.app, made_safe(first), place, [sample.skill])
        if sample.correction:
            reworded = replace(draft, key=f"{draft.key}:2", correction=sample.correction)
            with self.app.ledger.write() as db:
                drafts.reword(db, entry.id, made_safe(reworded))
        if sample.outcome:
            answers.answer(self.app, answers.Answer(entry.id, Act.LABEL, sample.outcome), "sample")
