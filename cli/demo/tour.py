"""Leads the visitor through a tap, a promotion and a rollback."""

from collections.abc import Callable
from datetime import timedelta

from bot.demo import SUNDAY, Guide, Step
from cli.demo import samples
from cli.demo.samples import EMAIL_SKILL, Draft
from cli.demo.studio import Studio
from core.artifacts import catalog
from core.digest.schedule import next_slot
from core.entries import queries
from core.entries.model import Entry, Origin
from core.errors import OutcomeError
from core.ratchet.explain import explain
from core.ratchet.model import Action
from core.text import counted

WORSEN = "worsen"


class GuidedTour:
    def __init__(self, studio: Studio, tick: Callable[[], None]) -> None:
        self._studio, self._app, self._tick = studio, studio.app, tick
        self._visitor_drafts = 0
        self._worse_drafts: list[int] = []

    def guide(self) -> Guide:
        today = self._app.local_now()
        return Guide(
            today=f"{today:%A} {today.day} {today:%B %Y}",
            steps=self._steps(),
            sample_request=samples.VISITOR_DRAFT.request,
            sample_reply=samples.VISITOR_DRAFT.reply,
            skill_name=EMAIL_SKILL,
            skill_text=self._studio.read_skill(EMAIL_SKILL),
        )

    def send_draft(self, request: str, reply: str) -> str:
        self._visitor_drafts += 1
        entry = self._capture(Draft(request, reply))
        if entry is None:
            return "The hook made no entry: this does not read like a draft that goes to someone."
        wait = counted(entry.window_days, "day")
        return f"The hook kept it as #{entry.id} ({entry.surface}). You will be asked in {wait}."

    def act(self, action: str) -> str:
        actions = {SUNDAY: self._skip_to_sunday, WORSEN: self._worsen}
        if action not in actions:
            raise OutcomeError("The demo has no such step.")
        return actions[action]()

    def _capture(self, draft: Draft) -> Entry | None:
        known = {entry.id for entry in queries.every(self._app)}
        self._studio.finish_turn(draft, EMAIL_SKILL)
        return next((entry for entry in queries.every(self._app) if entry.id not in known), None)

    def _worsen(self) -> str:
        self._studio.write_skill(EMAIL_SKILL, samples.WORSE_EMAIL_SKILL)
        entries = filter(None, map(self._capture, samples.WORSE_DRAFTS))
        self._worse_drafts = [entry.id for entry in entries]
        return f"The agent wrote {counted(len(self._worse_drafts), 'email')} with the new text."

    def _skip_to_sunday(self) -> str:
        """Past the quiet Sundays, to the first one on which all that waits is due."""
        now, settings = self._app.now(), self._app.settings
        ripe = max([now, *(entry.due_at for entry in queries.every(self._app) if entry.is_open)])
        sunday = next_slot(settings.digest_cron, settings.zone, ripe)
        self._studio.clock.skip_to(sunday + timedelta(seconds=1))
        self._tick()
        return f"{counted(max((sunday - now).days, 1), 'day')} later, it is Sunday at nine."

    def _steps(self) -> tuple[Step, ...]:
        entries = list(queries.every(self._app))
        worse = [entry for entry in entries if entry.id in self._worse_drafts]
        [skill] = catalog.anywhere(self._app, EMAIL_SKILL)
        history = explain(self._app, skill.id, limit=0).verdict.history
        actions = {record.action for record in history.in_force}
        return (
            Step(
                "Say how three drafts went",
                "Tap Positive for the two emails, and what you like for the quote.",
                done=not any(e.is_open for e in entries if e.origin is Origin.IMPORT),
            ),
            Step(
                f"Promote {EMAIL_SKILL}",
                "Tap Reconcile, then Apply. It takes two Positives; Undo changes an answer.",
                done=Action.INSTALL in actions,
            ),
            Step(
                "Play the agent",
                "Send the draft below through the hook. A coding answer would be left alone.",
                done=self._visitor_drafts > 0,
            ),
            Step(
                "Make the skill worse",
                "Someone edits it, and the agent writes two emails with the new text.",
                done=bool(worse),
                action=WORSEN,
                button="Edit the skill",
            ),
            Step(
                "Wait for the results",
                "Skip ahead, then tap Negative for the two urgent emails.",
                done=bool(worse) and not any(entry.is_open for entry in worse),
                action=SUNDAY,
                button="Skip ahead",
            ),
            Step(
                "Roll it back",
                "Tap Reconcile, then Apply, and watch the skill on disk change back.",
                done=Action.ROLLBACK in actions,
            ),
        )
