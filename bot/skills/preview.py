"""/reconcile and Restore: the preview of a promotion, a rollback or a return to some version."""

from collections.abc import Mapping, Sequence

from bot.dialogue import Reply, Request, say
from bot.review.buttons import StartReview
from bot.screens import words
from bot.screens.screen import (
    MAX_LENGTH,
    Key,
    Row,
    Screen,
    dotted,
    inline,
    lines,
    screen,
    visible_length,
)
from bot.skills import edits, standing
from bot.skills.buttons import Apply, Preview
from core.app import App
from core.decisions import reasons, reconcile
from core.decisions.cases import SkillStatus
from core.decisions.model import Action, Decision, Record
from core.decisions.reasons import effects
from core.decisions.reconcile import Plan, Query
from core.scoring.comparison import Advice
from core.skills.model import Artifact, Kind
from core.text import counted
from core.versions import caveats, diffs, wording
from core.versions.caveats import Caveats
from core.versions.diffs import Diff
from core.versions.lineage import Lineage

ROOM_FOR_EFFECTS = 1000  # Shared by the actions of one message.

_MOST_ACTIONS = 6  # Apply acts only on what the preview had room to show.
_MOST_HOLDS = 6
_MOST_WITH_CAVEATS = 3  # With more actions there is no room, and Explain has them.
_LEAST_DIFF, _MOST_DIFF = 150, 1500
_VERBS = {
    Action.INSTALL: "⬆️ Promote",
    Action.ROLLBACK: "⬇️ Roll back",
    Action.REVERT: "⏪ Restore",
}
_TEXT_STAYS = "⚠️ The failing text stays, and your agent goes on using it until it is edited."


def show(request: Request, asked: Preview | None = None) -> Reply:
    return say(drawn(request.app, asked or Preview()))


def query(asked: Preview) -> Query:
    return Query(
        redo=asked.redo, most=_MOST_ACTIONS, artifact_id=asked.artifact, restore=asked.restore
    )


def drawn(app: App, asked: Preview, notice: str | None = None) -> Screen:
    plan = reconcile.preview(app, query(asked))
    if not plan.statuses:
        return screen(
            notice,
            "Nothing to reconcile: no skill has a result yet.",
            keys=[[Key("▶️ Review", StartReview(), "primary")]],
        )
    few = plan.actions if len(plan.actions) <= _MOST_WITH_CAVEATS else []
    notes = caveats.of(app, {status.artifact.id: status.lineage for status in few})
    changes = {s.artifact.id: diff for s in plan.actions if (diff := _diff(app, s))}
    return _screen(plan, asked, changes, notes, notice)


def heading(artifact: Artifact, lineage: Lineage, decision: Decision | Record) -> str:
    versions = standing.from_to(lineage, decision.fingerprint, decision.restored)
    return dotted(f"{_VERBS[decision.action]} {words.title(artifact)}", versions)


def _diff(app: App, status: SkillStatus) -> Diff | None:
    """What going back would change, or else what the text to be promoted changed."""
    decision, current, restores = status.decision, status.lineage.current, status.restores
    baseline = current.baseline if current and decision.action is Action.INSTALL else None
    old, new = (current, restores) if restores else (baseline, current)
    if not (old and new):
        return None
    judged = decision.fingerprint
    return diffs.of_texts(app, status.artifact, (old, judged), (new, decision.restored or judged))


def _screen(
    plan: Plan,
    asked: Preview,
    changes: Mapping[int, Diff],
    notes: Mapping[int, Caveats],
    notice: str | None,
) -> Screen:
    """The actions always have room; diffs and holds share the rest."""
    title = "Preview: no change until you tap Apply" if plan.actions else "Nothing to change"
    opening, among = lines(notice, f"<b>{title}</b>"), len(plan.actions)
    proposals = [_proposal(status, notes.get(status.artifact.id), among) for status in plan.actions]
    closing = f"{plan.left_out:,} more will be offered after these." if plan.left_out else ""
    closing = lines(closing, f"<i>{reasons.THIN}</i>" if plan.is_thin else None)
    room = MAX_LENGTH - 100 - _size([opening, *proposals, closing])
    share = min(room // max(len(changes), 1) - 2, _MOST_DIFF)
    shown = {key: edits.excerpt(d, share) for key, d in changes.items() if share >= _LEAST_DIFF}
    cut = [d for key, d in changes.items() if key not in shown or edits.is_summarised(d, share)]
    holds = sorted(plan.holds, key=_distance)[:_MOST_HOLDS]
    return screen(
        opening,
        *(lines(p, shown.get(s.artifact.id)) for p, s in zip(proposals, plan.actions, strict=True)),
        closing,
        *_holds(holds, len(plan.holds), room - _size([text for text in shown.values() if text])),
        keys=[
            [_apply_key(plan, asked) if plan.actions else None],
            *([edits.whole_key(d, f"📄 Diff of {standing.short_name(d.artifact)}")] for d in cut),
            *_other_keys(plan, holds, asked),
        ],
    )


def _proposal(status: SkillStatus, notes: Caveats | None, among: int) -> str:
    decision = status.decision
    why = None if decision.action is Action.REVERT else standing.grounds(status)
    return lines(
        heading(status.artifact, status.lineage, decision),
        standing.answer(status.lineage),
        _record_of_restored(status),
        standing.caveats(status.lineage, notes) if notes else None,
        why and f"Why: {why}.",
        f"Rule: {inline(decision.threshold, 60)}." if why and decision.threshold else None,
        effects_of(decision, status.artifact.kind, among),
        _TEXT_STAYS if decision.leaves_failing_text else None,
    )


def _record_of_restored(status: SkillStatus) -> str | None:
    """Unless the answer has it already."""
    lineage, restores = status.lineage, status.restores
    if not (restores and restores.rate.results and lineage.current):
        return None
    named = (lineage.current, lineage.current.baseline or lineage.other_record)
    return None if restores in named else standing.of_another(restores)


def effects_of(decision: Decision | Record, kind: Kind, among: int) -> str:
    """Each has its own share of the room, so that a long one cannot hide the next."""
    found = effects(decision, kind)
    room = ROOM_FOR_EFFECTS // among // len(found)
    return lines(*(f"<i>It {inline(effect, room)}.</i>" for effect in found))


def _holds(holds: Sequence[SkillStatus], total: int, room: int) -> list[str]:
    blocks: list[str] = []
    for block in map(_hold, holds):
        if _size([*blocks, block]) > room:
            break
        blocks.append(block)
    unlisted = total - len(blocks)
    return [*blocks, f"… and {unlisted:,} more on hold: /rank"] if unlisted else blocks


def _distance(status: SkillStatus) -> tuple[bool, float]:
    """Those that call for a choice come first, and then those nearest to a promotion."""
    current = status.lineage.current
    is_doubtful = status.lineage.decline or (current and current.advice is Advice.GO_BACK)
    return not (status.decision.undone or is_doubtful), status.decision.still_needed or float("inf")


def _hold(status: SkillStatus) -> str:
    why, current = standing.grounds(status), status.lineage.current
    return lines(
        f"⏸ Hold {words.title(status.artifact)}",
        standing.answer(status.lineage),
        why and f"Why: {why}.",
        wording.advice(current) if current else None,
        standing.decline(status.lineage),
        standing.file_notes(status.artifact),
    )


def _apply_key(plan: Plan, asked: Preview) -> Key:
    button = Apply(seal=plan.seal, **vars(asked))
    return Key(f"✅ Apply {counted(len(plan.actions), 'change')}", button, "primary")


def _other_keys(plan: Plan, holds: Sequence[SkillStatus], asked: Preview) -> list[Row]:
    redo = Key("🔁 Redo what you took back", Preview(artifact=asked.artifact, redo=True))
    return [
        [redo if plan.undone else None],
        *([_way_back(status)] for status in holds if not asked.restore),
        *standing.explain_keys([status.artifact for status in (*plan.actions, *holds)]),
    ]


def _way_back(status: SkillStatus) -> Key | None:
    if status.decision.undone or not (back := status.way_back):
        return None
    key = standing.restore_key(status.artifact, back)
    return key._replace(text=f"{key.text} of {standing.short_name(status.artifact)}")


def _size(blocks: Sequence[str]) -> int:
    return sum(visible_length(block) + 2 for block in blocks)
