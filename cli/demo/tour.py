"""Leads the visitor through a first Sunday, to an edit that hurt, its verdict and its rollback.

The tour remembers nothing. Each step is read from the ledger, the disk and the chat, so it follows
an Undo, another answer or another order.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta

from bot.buttons import decode
from bot.threads.buttons import LetGo
from cli.demo import samples
from cli.demo.fake_telegram import FakeTelegram
from cli.demo.guide import SUNDAY, Guide, Step
from cli.demo.samples import EMAIL_SKILL, SampleDraft
from cli.demo.studio import Studio
from core.decisions import cases
from core.decisions.cases import SkillStatus
from core.digest.schedule import next_slot
from core.entries import queries
from core.entries.model import Entry
from core.errors import OutcomeError
from core.scoring.comparison import Verdict
from core.skills import catalog
from core.text import counted

_REPLY, _EDIT, _WORK = "reply", "edit", "work"
_ENDING = (
    "That is the loop: taps became a verdict, and the better text is back on disk."
    " Look around with the Menu, or run “outcome init” to set up your own bot."
)


class GuidedTour:
    def __init__(self, studio: Studio, telegram: FakeTelegram, tick: Callable[[], None]) -> None:
        self._studio, self.app, self._telegram, self._tick = studio, studio.app, telegram, tick

    def guide(self) -> Guide:
        today, entries = self.app.local_now(), list(queries.every(self.app))
        return Guide(
            today=f"{today:%A} {today.day} {today:%B %Y}",
            steps=(*self._answering(entries), *self._judging(entries)),
            ending=_ENDING,
            sample_request=samples.VISITOR_DRAFT.request,
            sample_reply=samples.VISITOR_DRAFT.reply,
            sample_sender=samples.FORWARDED_FROM,
            sample_answer=samples.FORWARDED,
            skill_name=EMAIL_SKILL,
            skill_text=self._studio.read_skill(EMAIL_SKILL),
        )

    def send_draft(self, request: str, reply: str) -> str:
        known = {entry.id for entry in queries.every(self.app)}
        self._studio.finish_turn(SampleDraft(request, reply), EMAIL_SKILL)
        made = [entry for entry in queries.every(self.app) if entry.id not in known]
        if not made:
            return "The hook made no entry: this does not read like a draft that goes to someone."
        first = made[0]
        kept = f"{len(made)} entries" if made[1:] else f"#{first.id}"
        wait = counted(first.window_days, "day")
        return f"The hook kept it as {kept} ({first.surface}). You will be asked in {wait}."

    def act(self, action: str) -> str:
        actions = {
            SUNDAY: self._skip_to_sunday,
            _REPLY: self._reply,
            _EDIT: self._edit,
            _WORK: self._work,
        }
        if action not in actions:
            raise OutcomeError("The demo has no such step.")
        return actions[action]()

    def _reply(self) -> str:
        studio, entry = self._studio, self._studio.entry(samples.FESTIVAL)
        if not entry.mail.reply:
            studio.mailbox.receive_reply(entry, samples.FESTIVAL_REPLY, studio.clock())
            studio.read_mail()
        self._tick()
        return ""

    def _edit(self) -> str:
        self._studio.write_skill(EMAIL_SKILL, samples.WORSE_EMAIL_SKILL)
        self._tick()
        return ""

    def _work(self) -> str:
        if not _batch(list(queries.every(self.app))):
            self._edit()
            self._studio.remember(samples.AFTER_THE_EDIT)
            self._studio.finish_turn(samples.BATCH, EMAIL_SKILL)
            for entry in _batch(list(queries.every(self.app))):
                self._studio.mailbox.send(entry)
        return self._skip_to_sunday()

    def _skip_to_sunday(self) -> str:
        """Past the quiet Sundays, to the first one on which all that waits is due."""
        now, settings = self.app.now(), self.app.settings
        ripe = max([now, *(entry.due_at for entry in queries.every(self.app) if entry.is_open)])
        sunday = next_slot(settings.digest_cron, settings.zone, ripe)
        self._studio.clock.skip_to(sunday + timedelta(seconds=1))
        self._studio.read_mail()
        self._tick()
        return f"{counted(max((sunday - now).days, 1), 'day')} later, it is Sunday at nine."

    def _answering(self, entries: Sequence[Entry]) -> tuple[Step, ...]:
        due = {entry.key for entry in entries if self._is_due(entry)}
        festival = next(entry for entry in entries if entry.key == samples.FESTIVAL.key)
        has_replied = festival.mail.reply is not None
        keys = [key for message in self._telegram.sent for row in message.buttons for key in row]
        return (
            Step(
                "Confirm what your mailbox found",
                "Three emails got no reply, and one bounced. That is one tap: Confirm.",
                done=due.isdisjoint(one.key for one in (*samples.SILENT, samples.BOUNCED)),
            ),
            Step(
                "Say how a quote went",
                "Only you know that. Tap Positive, and then what it was worth.",
                done=samples.QUOTE.key not in due,
            ),
            Step(
                "Read your first lesson, and see whom to chase",
                "You keep asking for shorter posts, and two people have gone quiet. Tap Chase.",
                done=any(isinstance(decode(key.data or ""), LetGo) for key in keys)
                or bool(_batch(entries)),
            ),
            Step(
                "Get a reply",
                "Its card came by itself. Tap Positive."
                if has_replied
                else "The film festival is about to write back.",
                done=has_replied and not self._awaits_a_tap(festival),
                action=None if has_replied else _REPLY,
                button="Let it arrive",
            ),
        )

    def _judging(self, entries: Sequence[Entry]) -> tuple[Step, ...]:
        app, batch, size = self.app, _batch(entries), len(samples.BATCH_READERS)
        skill = catalog.anywhere(app, EMAIL_SKILL)[:1]
        with app.ledger.read() as db:
            [status] = cases.judge(db, skill, app.settings.thresholds, app.now())
        is_back = samples.SKILLS[EMAIL_SKILL] in self._studio.read_skill(EMAIL_SKILL)
        is_answered = bool(batch) and not any(map(self._is_due, batch))
        return (
            Step(
                "Edit a skill",
                f"Someone rewrites {EMAIL_SKILL}. The bot shows what changed.",
                done=len(status.lineage.texts) > 1,
                action=_EDIT,
                button="Make the edit",
            ),
            Step(
                "Let a month pass",
                f"Nobody answered the last {size} emails. Tap Confirm."
                if batch
                else f"The agent writes {len(samples.AFTER_THE_EDIT) + size} emails with the new"
                f" text. All but the last {size} are answered for you.",
                done=is_answered,
                action=None if batch else _WORK,
                button="Skip a month",
            ),
            Step("Judge the edit", _way_back(status, is_answered), done=bool(batch) and is_back),
        )

    def _is_due(self, entry: Entry) -> bool:
        """One that was put off with Later is done with, for now."""
        return entry.is_open and entry.due_at <= self.app.now()

    def _awaits_a_tap(self, entry: Entry) -> bool:
        return entry.is_open and not queries.thread_of(self.app, entry.id).last_act


def _batch(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.request == samples.BATCH.request]


def _way_back(status: SkillStatus, is_answered: bool) -> str:
    lineage = status.lineage
    if lineage.texts[1:] and not lineage.versions[1:]:
        return "You called the edit minor, so there is nothing to compare. Tap Undo under it."
    if status.decision.undone:
        return "You undid the rollback. To have it after all, tap Redo and then Apply."
    if is_answered and lineage.verdict is not Verdict.WORSE:
        return (
            "With your answers the edit is not shown to be worse, so no rollback is offered."
            f" You can still go back: send /explain {EMAIL_SKILL}, and tap Versions and Restore v1."
        )
    return "Tap Reconcile, read the diff, and tap Apply. The skill on disk changes back."
