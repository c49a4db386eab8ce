"""How a skill stands and what can be done about it, as several screens say it."""

from collections.abc import Sequence
from pathlib import PurePath

from bot.buttons import Button
from bot.screens import words
from bot.screens.screen import Key, Row, dotted, escape, in_rows, inline, label, lines
from bot.skills.buttons import Explain, OpenRanking, Propose, TakeBack
from core.decisions import reasons
from core.decisions.cases import SkillStatus
from core.decisions.model import Action
from core.scoring.comparison import Verdict
from core.scoring.score import Score
from core.skills.model import MAX_NAME, Artifact, Checkout, Kind
from core.text import ELLIPSIS
from core.versions import wording
from core.versions.lineage import Lineage, Version

RANKING = Key("🏆 Ranking", OpenRanking())
ACTIONS = {
    Action.INSTALL: "promotion",
    Action.ROLLBACK: "rollback",
    Action.REVERT: "restore",
    Action.UNDO: "undo",
}
_END = 11
_SIGNS = {Verdict.BETTER: "🟢", Verdict.WORSE: "🔴", Verdict.UNCLEAR: "⚪"}


def sign(verdict: Verdict | None) -> str:
    return f"{_SIGNS[verdict]} " if verdict else ""


def answer(lineage: Lineage) -> str | None:
    """Whether the edit helped."""
    found = wording.answer(lineage)
    return found and f"{sign(lineage.verdict)}{found}."


def role(version: Version, lineage: Lineage) -> str:
    return dotted(
        "in use" if version == lineage.current else None,
        "rolled back" if version.rolled_back else None,
    )


def of_another(version: Version) -> str:
    """How a version did that is not in use."""
    against = wording.against(version)
    return f"{sign(version.verdict)}{version.name}: {dotted(str(version.rate), against)}"


def decline(lineage: Lineage) -> str | None:
    return f"⚠️ {wording.decline(found)}" if (found := lineage.decline) else None


def caveats(verdict: SkillStatus) -> str:
    notes = wording.caveats(verdict.lineage, verdict.outlook)
    return lines(*(f"<i>{escape(note)}</i>" for note in notes))


def evidence(score: Score) -> str | None:
    """Labels and exit codes apart."""
    return (
        dotted(
            f"labels {words.labels(score.labels)}" if score.labels.total else None,
            f"checks {words.checks(score.checks)}" if score.checks.total else None,
            f"asserted {words.checks(score.asserted)}" if score.asserted.total else None,
        )
        or None
    )


def grounds(verdict: SkillStatus) -> str | None:
    """The decision's reason, for a screen that already has the answer, and `unranked`."""
    if (why := verdict.artifact.unranked) and verdict.decision.reason == reasons.unranked(why):
        return None
    said = wording.answer(verdict.lineage) or ""
    rest = inline(verdict.decision.reason.removeprefix(said).lstrip("; "), 160)
    return rest or None


def next_step(verdict: SkillStatus) -> str | None:
    why = grounds(verdict)
    if verdict.decision.action is Action.HOLD:
        return why and f"{why[:1].upper()}{why[1:]}."
    return f"<b>Ready to {proposal(verdict)}</b>" + (f": {why}." if why else ".")


def proposal(verdict: SkillStatus) -> str:
    current, restores = verdict.lineage.current, verdict.restores
    if verdict.decision.action is Action.INSTALL:
        return f"promote {current.name}" if current else "promote"
    return f"roll back to {restores.name}" if restores and restores != current else "roll back"


def file_notes(artifact: Artifact) -> str:
    placement = artifact.placement
    differing = inline(", ".join(placement.differing), 100)
    warnings = [warning for warning in placement.warnings if warning != artifact.unranked]
    return lines(
        unranked(artifact),
        f"⚠️ Copies differ: {differing}" if differing else None,
        *(f"⚠️ {inline(warning, 150)}" for warning in warnings[:2]),
    )


def unranked(artifact: Artifact) -> str | None:
    why = artifact.unranked
    return why and f"⚠️ Unranked, so its new drafts earn it nothing: {inline(why.rstrip('.'), 160)}."


def clone(checkout: Checkout) -> str:
    """Two folders' names are enough to tell the clones of one machine apart."""
    folder = "/".join(PurePath(checkout.root).parts[1:][-2:])
    return f"{inline(folder, 40)} on {inline(checkout.machine_name, 24)}"


def advice(artifact: Artifact, lineage: Lineage) -> str | None:
    """The request is code, which a tap copies."""
    if not lineage.keeps_losing or artifact.kind is not Kind.SKILL:
        return None
    request = f"Use improve-skill on {escape(artifact.name)}"
    return f"💡 For a better edit, ask your agent:\n<code>{request}</code>"


def ways_on(verdict: SkillStatus) -> list[Row]:
    """The buttons that act on how the skill stands. Each opens a preview."""
    artifact, decision, found = verdict.artifact.id, verdict.decision, verdict.lineage.decline
    keys = []
    if decision.action is not Action.HOLD:
        keys.append(Key(f"⚖️ Reconcile: {proposal(verdict)}", Propose(artifact=artifact), "primary"))
    if decision.undone:
        redo = Propose(artifact=artifact, redo=True)
        keys.append(Key(f"🔁 Redo the {ACTIONS[decision.undone]}", redo))
    if found:
        keys.append(restore_key(verdict.artifact, found.baseline))
    return [[key] for key in keys]


def undo_key(verdict: SkillStatus) -> Key | None:
    if not (latest := verdict.history.latest):
        return None
    button = TakeBack(artifact=verdict.artifact.id, seal=latest.seal)
    return Key(f"↩️ Undo the {ACTIONS[latest.action]}", button)


def short_name(artifact: Artifact) -> str:
    """For a button. Names that begin alike mostly differ at their ends, so both ends stay."""
    name = label(artifact.name, MAX_NAME)
    return name if len(name) <= 2 * _END + 1 else f"{name[:_END]}{ELLIPSIS}{name[-_END:]}"


def restore_key(artifact: Artifact, version: Version) -> Key:
    return Key(f"Restore {version.name}", Propose(artifact=artifact.id, restore=version.id))


def explain_key(artifact: Artifact) -> Key:
    return Key(f"🔍 Explain {short_name(artifact)}", Explain(artifact=artifact.id))


def explain_keys(artifacts: Sequence[Artifact]) -> list[Row]:
    """Side by side, there is room for the names alone."""
    if len(artifacts) == 1:
        return [[explain_key(artifacts[0])]]
    return in_rows([Key(f"🔍 {short_name(a)}", Explain(artifact=a.id)) for a in artifacts], 2)


def pager(here: Button, page: int, pages: int, back: str, forth: str) -> Row:
    turns = {f"‹ {back}": page - 1, f"{forth} ›": page + 1}
    return [
        Key(text, here.model_copy(update={"page": other}))
        for text, other in turns.items()
        if 0 <= other < pages
    ]


def page_count(total: int, length: int) -> int:
    return max(1, -(-total // length))
