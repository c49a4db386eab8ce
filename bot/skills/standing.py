"""How a skill stands and what can be done about it, as several screens say it."""

from collections.abc import Sequence
from pathlib import PurePath

from bot.screens import words
from bot.screens.screen import Key, Row, dotted, escape, in_rows, inline, label, lines
from bot.skills.buttons import Changes, Explain, OpenRanking, Preview, TakeBack
from core.decisions.cases import SkillStatus
from core.decisions.model import Action
from core.decisions.rules import Case
from core.scoring.comparison import Advice, Verdict
from core.scoring.score import figure
from core.skills.model import MAX_NAME, Artifact, Checkout
from core.text import ELLIPSIS, counted
from core.versions import wording
from core.versions.caveats import Caveats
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


def role(version: Version, lineage: Lineage) -> str | None:
    if version is lineage.current:
        return "in use"
    return "rolled back" if version.rolled_back else None


def from_to(lineage: Lineage, *texts: str | None) -> str:
    """Such as "v2 → v1"."""
    versions = filter(None, map(lineage.of, texts))
    return " → ".join(dict.fromkeys(version.name for version in versions))


def of_another(version: Version) -> str:
    """How a version did that is not in use."""
    against = wording.against(version)
    return f"{sign(version.verdict)}{version.name}: {dotted(wording.record(version), against)}"


def decline(lineage: Lineage) -> str | None:
    return f"⚠️ {wording.decline(found)}" if (found := lineage.decline) else None


def caveats(lineage: Lineage, found: Caveats) -> str:
    return lines(*(f"<i>{escape(note)}</i>" for note in wording.caveats(lineage, found)))


def score(case: Case) -> str:
    """With whatever it rests on that the win rate does not show."""
    found, current = case.score, case.lineage.current
    others = found.labels.total - (current.rate.results + current.early.results if current else 0)
    return dotted(
        f"Score {figure(found.value)}",
        "thin" if found.is_thin else None,
        f"with {counted(others, 'label')} of no known version" if others > 0 else None,
        f"checks {words.checks(found.checks)}" if found.checks.total else None,
        f"asserted {words.checks(found.asserted)}" if found.asserted.total else None,
        "promoted" if case.is_promoted else None,
    )


def grounds(status: SkillStatus) -> str | None:
    """The decision's reason, for a screen that already has the answer and the `file_notes`."""
    artifact = status.artifact
    if artifact.missing and (artifact.unranked or not artifact.has_files):
        return None
    said = wording.answer(status.lineage) or ""
    rest = inline(status.decision.reason.removeprefix(said).lstrip("; "), 160)
    return rest or None


def next_step(status: SkillStatus) -> str | None:
    """It is silent on a promotion that would change no file, whether earned or still to earn."""
    why, placement = grounds(status), status.artifact.placement
    if status.decision.still_needed and not (placement.differing or placement.vacancies):
        return None
    if status.decision.action is Action.HOLD:
        return why and f"{why[:1].upper()}{why[1:]}."
    return f"<b>{offer[0]}</b>{f': {why}' if why else ''}." if (offer := ready(status)) else None


def proposal(status: SkillStatus) -> str:
    current, restores = status.lineage.current, status.restores
    if status.decision.action is Action.INSTALL:
        return f"promote {current.name}" if current else "promote"
    return f"roll back to {restores.name}" if restores and restores != current else "roll back"


def file_notes(artifact: Artifact) -> str:
    placement = artifact.placement
    differing = inline(", ".join(placement.differing), 100)
    warnings = [warning for warning in placement.warnings if warning != artifact.unranked]
    return lines(
        unranked(artifact),
        deleted(artifact),
        f"⚠️ Copies differ: {differing}" if differing else None,
        *(f"⚠️ {inline(warning, 150)}" for warning in warnings[:2]),
    )


def unranked(artifact: Artifact) -> str | None:
    why = artifact.unranked
    return why and f"⚠️ Unranked, so its new drafts earn it nothing: {inline(why.rstrip('.'), 160)}."


def deleted(artifact: Artifact) -> str | None:
    return None if artifact.has_files else "🗑 Its files are gone."


def clone(checkout: Checkout) -> str:
    """Two folders' names are enough to tell the clones of one machine apart."""
    folder = "/".join(PurePath(checkout.root).parts[1:][-2:])
    return f"{inline(folder, 40)} on {inline(checkout.machine_name, 24)}"


def advise(status: SkillStatus) -> tuple[str, Key | None] | None:
    """The advice on the version in use, and the button that follows it, if one is needed."""
    artifact, current = status.artifact, status.lineage.current
    if not (current and current.baseline and (line := wording.advice(current))):
        return None
    if back := status.way_back:
        return line, restore_key(artifact, back)
    if current.advice is Advice.KEEP or status.decision.restored:
        return line, None
    # We cannot write that text back, so its owner needs to see what to take out.
    changes = Changes(artifact=artifact.id, old=current.baseline.id, new=current.id)
    return line, Key("What changed?", changes)


def ready(status: SkillStatus) -> tuple[str, Key] | None:
    """A decision that is worth a tap, and the button that previews it."""
    if not status.decision.is_worth_offering:
        return None
    key = Key(f"⚖️ Reconcile: {proposal(status)}", Preview(artifact=status.artifact.id), "primary")
    return f"Ready to {proposal(status)}", key


def ways_on(status: SkillStatus) -> list[Row]:
    """The buttons that act on how the skill stands. Each opens a preview."""
    artifact, decision = status.artifact, status.decision
    keys = [offer[1]] if (offer := ready(status)) else []
    if decision.undone:
        redo = Preview(artifact=artifact.id, redo=True)
        keys.append(Key(f"🔁 Redo the {ACTIONS[decision.undone]}", redo))
    elif back := status.way_back:
        keys.append(restore_key(artifact, back))
    return [[key] for key in keys]


def undo_key(status: SkillStatus) -> Key | None:
    if not (latest := status.history.latest):
        return None
    button = TakeBack(artifact=status.artifact.id, seal=latest.seal)
    return Key(f"↩️ Undo the {ACTIONS[latest.action]}", button)


def short_name(artifact: Artifact) -> str:
    """For a button. Names that begin alike mostly differ at their ends, so both ends stay."""
    name = label(artifact.name, MAX_NAME)
    return name if len(name) <= 2 * _END + 1 else f"{name[:_END]}{ELLIPSIS}{name[-_END:]}"


def restore_key(artifact: Artifact, version: Version) -> Key:
    return Key(f"Restore {version.name}", Preview(artifact=artifact.id, restore=version.id))


def explain_key(artifact: Artifact) -> Key:
    return Key(f"🔍 Explain {short_name(artifact)}", Explain(artifact=artifact.id))


def explain_keys(artifacts: Sequence[Artifact]) -> list[Row]:
    """Side by side, there is room for the names alone."""
    if len(artifacts) == 1:
        return [[explain_key(artifacts[0])]]
    return in_rows([Key(f"🔍 {short_name(a)}", Explain(artifact=a.id)) for a in artifacts], 2)
