"""Leads the visitor from a tap to an edit that hurt, its verdict and its rollback.

The tour remembers nothing. Each step is read from the ledger, the disk and the chat, so it follows
an Undo, another answer or another order.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta

from bot.chart import VERSIONS_CHART
from cli.demo import samples
from cli.demo.fake_telegram import FakeTelegram
from cli.demo.guide import SUNDAY, Guide, Step
from cli.demo.samples import EMAIL_SKILL, SampleDraft
from cli.demo.studio import Studio
from core.digest.schedule import next_slot
from core.entries import queries
from core.entries.model import Entry
from core.errors import OutcomeError
from core.scoring.comparison import Verdict
from core.skills import catalog
from core.text import counted
from core.versions import queries as lineages
from core.versions.lineage import Lineage

_FORWARD, _EDIT, _WORK = "forward", "edit", "work"
_ENDING = (
    "That is the loop: taps became a verdict, and the better text is back on disk."
    " Look around with the Menu, or run “outcome init” to set up your own bot."
)


class GuidedTour:
    def __init__(self, studio: Studio, telegram: FakeTelegram, tick: Callable[[], None]) -> None:
        self._studio, self._app, self._telegram, self._tick = studio, studio.app, telegram, tick

    def guide(self) -> Guide:
        today, entries = self._app.local_now(), list(queries.every(self._app))
        return Guide(
            today=f"{today:%A} {today.day} {today:%B %Y}",
            steps=(*self._answering(entries), *self._judging(entries)),
            ending=_ENDING,
            sample_request=samples.VISITOR_DRAFT.request,
            sample_reply=samples.VISITOR_DRAFT.reply,
            sample_sender=samples.FESTIVAL_SENDER,
            sample_answer=samples.FESTIVAL_REPLY,
            skill_name=EMAIL_SKILL,
            skill_text=self._studio.read_skill(EMAIL_SKILL),
        )

    def send_draft(self, request: str, reply: str) -> str:
        known = {entry.id for entry in queries.every(self._app)}
        self._studio.finish_turn(SampleDraft(request, reply), EMAIL_SKILL)
        made = [entry for entry in queries.every(self._app) if entry.id not in known]
        if not made:
            return "The hook made no entry: this does not read like a draft that goes to someone."
        first = made[0]
        kept = f"{len(made)} entries" if made[1:] else f"#{first.id}"
        wait = counted(first.window_days, "day")
        return f"The hook kept it as {kept} ({first.surface}). You will be asked in {wait}."

    def act(self, action: str) -> str:
        actions = {
            SUNDAY: self._skip_to_sunday,
            _FORWARD: self._forward,
            _EDIT: self._edit,
            _WORK: self._work,
        }
        if action not in actions:
            raise OutcomeError("The demo has no such step.")
        return actions[action]()

    def _forward(self) -> str:
        self._telegram.say(samples.FESTIVAL_REPLY, forwarded_from=samples.FESTIVAL_SENDER)
        return ""

    def _edit(self) -> str:
        self._studio.write_skill(EMAIL_SKILL, samples.WORSE_EMAIL_SKILL)
        self._tick()
        return ""

    def _work(self) -> str:
        if not _batch(list(queries.every(self._app))):
            self._edit()
            self._studio.remember(samples.AFTER_THE_EDIT)
            self._studio.finish_turn(samples.BATCH, EMAIL_SKILL)
        return self._skip_to_sunday()

    def _skip_to_sunday(self) -> str:
        """Past the quiet Sundays, to the first one on which all that waits is due."""
        now, settings = self._app.now(), self._app.settings
        ripe = max([now, *(entry.due_at for entry in queries.every(self._app) if entry.is_open)])
        sunday = next_slot(settings.digest_cron, settings.zone, ripe)
        self._studio.clock.skip_to(sunday + timedelta(seconds=1))
        self._tick()
        return f"{counted(max((sunday - now).days, 1), 'day')} later, it is Sunday at nine."

    def _answering(self, entries: Sequence[Entry]) -> tuple[Step, ...]:
        waiting = {entry.key for entry in entries if entry.is_open}
        is_sent = any(m.forwarded_from == samples.FESTIVAL_SENDER for m in self._telegram.messages)
        return (
            Step(
                "Say how two drafts went",
                "Tap what you like: one tap for each.",
                done=waiting.isdisjoint({samples.BAKERY.key, samples.QUOTE.key}),
            ),
            Step(
                "Forward a reply",
                "The bot has found its draft. Tap Positive."
                if is_sent
                else "The film festival wrote back. Forward that to the bot.",
                done=samples.FESTIVAL.key not in waiting,
                action=None if is_sent else _FORWARD,
                button="Forward it",
            ),
        )

    def _judging(self, entries: Sequence[Entry]) -> tuple[Step, ...]:
        lineage = lineages.of(self._app, catalog.anywhere(self._app, EMAIL_SKILL)[0].id)
        batch, on_disk = _batch(entries), self._studio.read_skill(EMAIL_SKILL)
        has_looked = any(message.file_name == VERSIONS_CHART for message in self._telegram.sent)
        has_gone_back = bool(batch) and samples.SKILLS[EMAIL_SKILL] in on_disk
        is_answered = bool(batch) and not any(entry.is_open for entry in batch)
        return (
            Step(
                "Edit the skill",
                f"Someone rewrites {EMAIL_SKILL}. The bot shows what changed.",
                done=len(lineage.texts) > 1,
                action=_EDIT,
                button="Make the edit",
            ),
            Step(
                "Let a month pass",
                f"The agent writes {len(samples.AFTER_THE_EDIT) + samples.BATCH_SIZE} emails with"
                f" the new text. All but the last {samples.BATCH_SIZE} are answered for you.",
                done=bool(batch),
                action=_WORK,
                button="Skip a month",
            ),
            Step(
                f"Answer {samples.BATCH_SIZE} emails with one tap",
                "Nobody wrote back, so tap Neutral.",
                done=is_answered,
            ),
            Step(
                "See whether the edit helped",
                f"Tap Explain {EMAIL_SKILL} for the verdict, the drafts behind it and a chart.",
                done=has_looked or has_gone_back,
            ),
            Step("Roll it back", _way_back(lineage, is_answered), done=has_gone_back),
        )


def _batch(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.request == samples.BATCH.request]


def _way_back(lineage: Lineage, is_answered: bool) -> str:
    if lineage.texts[1:] and not lineage.versions[1:]:
        return "You called the edit minor, so there is nothing to compare. Tap Undo under it."
    if is_answered and lineage.verdict is not Verdict.WORSE:
        return (
            "With your answers the edit is not shown to be worse, so no rollback is offered."
            " You can still go back: tap Explain, Versions, Restore v1 and Apply."
        )
    return "Tap Reconcile, read the diff, then Apply. The skill on disk changes back."
