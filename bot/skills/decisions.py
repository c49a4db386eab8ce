"""The preview of a promotion, a rollback or a restore, and what came of applying it."""

from collections.abc import Mapping, Sequence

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
from bot.skills.buttons import Apply, Approve, Preview, Propose, Revert
from core.decisions.cases import SkillStatus
from core.decisions.effects import effects
from core.decisions.model import Action, Decision, Execution, Record
from core.decisions.reconcile import Plan, Receipt
from core.skills.model import Kind
from core.text import counted
from core.versions.diffs import Diff

MOST_ACTIONS = 6  # Apply acts only on what the preview had room to show.
CHANGED = "The evidence has changed. Look again."
OUT_OF_DATE = "That preview was out of date, so nothing was changed. This is how things stand now."

_MOST_HOLDS = 6
_MOST_WITH_CAVEATS = 3  # With more actions there is no room, and Explain has them.
_MOST_CLONES = 12  # Shared, like the next.
_ROOM_FOR_EFFECTS = 1000  # Shared by the actions of one message.
_LEAST_DIFF, _MOST_DIFF = 150, 1500
_VERBS = {
    Action.INSTALL: "⬆️ Promote",
    Action.ROLLBACK: "⬇️ Roll back",
    Action.REVERT: "⏪ Restore",
    Action.UNDO: "↩️ Undo for",
}
_PROGRESS = {
    Execution.APPLIED: "done",
    Execution.PENDING: "waits for its next sync",
    Execution.REFUSED: "refused",
    Execution.CANCELLED: "cancelled",
}
_TEXT_STAYS = "⚠️ The failing text stays, and your agent goes on using it until it is edited."


def preview(
    plan: Plan, asked: Propose, diffs: Mapping[int, Diff], chance_note: str, notice: str | None
) -> Screen:
    """`diffs` are by artifact id. The actions always have room; diffs and holds share the rest."""
    if not plan.verdicts:
        return screen(
            notice,
            "Nothing to reconcile: no skill has a result yet.",
            keys=[[Key("▶️ Review", StartReview(), "primary")]],
        )
    heading = "Preview: no change until you tap Apply" if plan.actions else "Nothing to change"
    opening = lines(notice, f"<b>{heading}</b>")
    proposals = [_proposal(verdict, len(plan.actions)) for verdict in plan.actions]
    closing = lines(
        f"{plan.left_out:,} more will be offered after these." if plan.left_out else None,
        f"<i>{chance_note}</i>" if plan.is_thin else None,
    )
    room = MAX_LENGTH - 100 - _size([opening, *proposals, closing])
    share = min(room // max(len(diffs), 1) - 2, _MOST_DIFF)
    shown = {key: edits.excerpt(diff, share) for key, diff in diffs.items() if share >= _LEAST_DIFF}
    holds = _holds(plan, room - _size([text for text in shown.values() if text]))
    cut = [d for key, d in diffs.items() if key not in shown or edits.is_summarised(d, share)]
    return screen(
        opening,
        *(lines(p, shown.get(v.artifact.id)) for p, v in zip(proposals, plan.actions, strict=True)),
        closing,
        *holds,
        keys=[
            [_apply_key(plan, asked) if plan.actions else None],
            *([edits.whole_key(d, f"📄 Diff of {standing.short_name(d.artifact)}")] for d in cut),
            *_other_keys(plan, asked),
        ],
    )


def results(receipts: Sequence[Receipt], seal: str) -> Screen:
    taken = [r for r in receipts if r.record.action is not Action.UNDO]
    can_undo = any(r.record.execution in {Execution.APPLIED, Execution.PENDING} for r in taken)
    undone = [receipt.artifact.id for receipt in receipts if _is_taken_back(receipt.record)]
    redo = Propose(artifact=undone[0] if len(undone) == 1 else None, redo=True)
    is_refused = any(receipt.record.execution is Execution.REFUSED for receipt in receipts)
    return screen(
        *(_result(receipt, len(receipts)) for receipt in receipts),
        keys=[
            [
                Key("↩️ Undo", Revert(seal=seal)) if can_undo else None,
                Key("🔁 Redo", redo) if undone else None,
                Key("⚖️ Look again", Preview()) if is_refused else None,
            ],
            *standing.explain_keys([receipt.artifact for receipt in receipts]),
        ],
    )


def built_upon() -> Screen:
    return screen(
        "A later decision builds on that one, so it stands."
        " Open the skill to undo its latest decision, or to restore any version.",
        keys=[[standing.RANKING]],
    )


def _proposal(verdict: SkillStatus, among: int) -> str:
    decision, current, restores = verdict.decision, verdict.lineage.current, verdict.restores
    ends = " → ".join(dict.fromkeys(version.name for version in (current, restores) if version))
    why = None if decision.action is Action.REVERT else standing.grounds(verdict)
    return lines(
        dotted(f"{_VERBS[decision.action]} {words.title(verdict.artifact)}", ends),
        standing.answer(verdict.lineage),
        _record_of_restored(verdict),
        standing.caveats(verdict) if among <= _MOST_WITH_CAVEATS else None,
        why and f"Why: {why}.",
        f"Rule: {inline(decision.threshold, 60)}." if why and decision.threshold else None,
        _effects(decision, verdict.artifact.kind, among),
        _TEXT_STAYS if decision.leaves_failing_text else None,
    )


def _record_of_restored(verdict: SkillStatus) -> str | None:
    """Unless the answer has it already."""
    lineage, restores = verdict.lineage, verdict.restores
    if not (restores and restores.rate.results and lineage.current):
        return None
    named = (lineage.current, lineage.current.baseline or lineage.last_record)
    return None if restores in named else standing.of_another(restores)


def _effects(decision: Decision | Record, kind: Kind, among: int) -> str:
    """Each has its own share of the room, so that a long one cannot hide the next."""
    found = effects(decision, kind)
    room = _ROOM_FOR_EFFECTS // among // len(found)
    return lines(*(f"<i>It {inline(effect, room)}.</i>" for effect in found))


def _holds(plan: Plan, room: int) -> list[str]:
    blocks: list[str] = []
    for block in map(_hold, _nearest_first(plan.holds)):
        if _size([*blocks, block]) > room:
            break
        blocks.append(block)
    unlisted = len(plan.holds) - len(blocks)
    return [*blocks, f"… and {unlisted:,} more on hold: /rank"] if unlisted else blocks


def _nearest_first(holds: Sequence[SkillStatus]) -> list[SkillStatus]:
    def distance(verdict: SkillStatus) -> tuple[bool, float]:
        calls_for_a_choice = verdict.decision.undone or verdict.lineage.keeps_losing
        return not calls_for_a_choice, verdict.decision.still_needed or float("inf")

    return sorted(holds, key=distance)[:_MOST_HOLDS]


def _hold(verdict: SkillStatus) -> str:
    why = standing.grounds(verdict) or ""
    return lines(
        f"⏸ Hold {words.title(verdict.artifact)}",
        standing.answer(verdict.lineage),
        why and f"Why: {why}.",
        standing.decline(verdict.lineage),
        standing.file_notes(verdict.artifact),
    )


def _apply_key(plan: Plan, asked: Propose) -> Key:
    is_usual = asked == Propose()
    button = Apply(seal=plan.seal) if is_usual else Approve(seal=plan.seal, **vars(asked))
    return Key(f"✅ Apply {counted(len(plan.actions), 'change')}", button, "primary")


def _other_keys(plan: Plan, asked: Propose) -> list[Row]:
    redo = Key("🔁 Redo what you took back", Propose(artifact=asked.artifact, redo=True))
    listed = [*plan.actions, *_nearest_first(plan.holds)]
    return [
        [redo if plan.undone else None],
        *([_way_back(verdict)] for verdict in listed if not asked.restore),
        *standing.explain_keys([verdict.artifact for verdict in listed]),
    ]


def _way_back(verdict: SkillStatus) -> Key | None:
    if not (decline := verdict.lineage.decline):
        return None
    key = standing.restore_key(verdict.artifact, decline.baseline)
    return key._replace(text=f"{key.text} of {standing.short_name(verdict.artifact)}")


def _size(blocks: Sequence[str]) -> int:
    return sum(visible_length(block) + 2 for block in blocks)


def _is_taken_back(record: Record) -> bool:
    if record.action is Action.UNDO:
        return record.execution is Execution.APPLIED
    return record.execution is Execution.CANCELLED


def _result(receipt: Receipt, among: int) -> str:
    record = receipt.record
    machine = inline(receipt.holder.machine_name, 40) if receipt.holder else "its machine"
    state = {
        Execution.APPLIED: f"✅ Applied. {_effects(record, receipt.artifact.kind, among)}",
        Execution.PENDING: f"⏳ Waiting for {machine}, which has the files, to sync.",
        Execution.REFUSED: f"❌ Refused: {inline(record.detail, 200)}",
        Execution.CANCELLED: "Cancelled. No file was changed.",
    }[record.execution]
    return lines(
        f"{_VERBS[record.action]} {words.title(receipt.artifact)}", state, *_clones(receipt, among)
    )


def _clones(receipt: Receipt, among: int) -> list[str]:
    """Those that have not done it come first."""
    if len(receipt.clones) < 2:
        spared = (clone.detail for clone in receipt.clones if clone.execution is Execution.APPLIED)
        return [inline(detail, _ROOM_FOR_EFFECTS // among) for detail in spared]
    clones = sorted(receipt.clones, key=lambda clone: clone.execution is Execution.APPLIED)
    shown = clones[: _MOST_CLONES // among]
    rows = [
        dotted(standing.clone(c.checkout), _PROGRESS[c.execution], inline(c.detail, 100))
        for c in shown
    ]
    unlisted = len(clones) - len(shown)
    return [*rows, f"… and {counted(unlisted, 'more clone')}"] if unlisted else rows
