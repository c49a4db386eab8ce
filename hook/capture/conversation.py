"""Following a piece of work from turn to turn: the questions before a draft, and the draft."""

import re
from collections.abc import Sequence

from core.classifier.cues import asks_for_draft
from core.drafts.model import COMPARED_CHARS, Draft, DraftId, Earlier, Work
from core.home import Home
from core.projects.identity import Project
from hook.capture.memory import Memory, Prelude
from hook.reading.turn import STUDYING_SKILL, Turn

_MAX_PRELUDE_TURNS = 8
_REQUEST_CHARS = 1_200
_NAME_CHARS = 200
_OFFER_CHARS = 300
_QUESTION_CHARS = 1_500  # A longer reply is work done, whatever it asks at its end.


def studies_a_skill(turn: Turn, memory: Memory) -> bool:
    """It runs `improve-skill`, or makes the edit that was proposed. What it quotes is no draft."""
    if any(skill.name.rpartition(":")[2] == STUDYING_SKILL for skill in turn.skills):
        return True
    return memory.is_studying and any(path.endswith("/SKILL.md") for path, _ in turn.written)


def prelude_after(
    home: Home, project: Project, turn: Turn, work: Work, prelude: Prelude | None
) -> Prelude | None:
    """The work that is under way after a turn with no draft, if any is."""
    if prelude and prelude.turns >= _MAX_PRELUDE_TURNS:
        prelude = None
    is_begun = asks_for_draft(work.prompt) or (bool(turn.skills) and _only_loads(work.prompt))
    is_asking = not turn.written and _asks_back(turn.reply)
    if is_begun or (turn.skills and is_asking):
        return _new_prelude(home, project, turn, work, prelude)
    if prelude and (prelude.surfaces or is_asking):
        return prelude._replace(turns=prelude.turns + 1)
    return None


def with_offer(memory: Memory, turn: Turn) -> Memory:
    """After a draft, the next prompt may be a mere "yes" to "Shall I write the follow-up?"."""
    if not any(known.is_recent for known in memory.messages):
        return memory
    last_line = turn.reply.rstrip().rpartition("\n")[2]
    if len(last_line) > _OFFER_CHARS or not last_line.endswith(("?", "？")):
        return memory
    from core.redaction import redact

    masked = redact(last_line, _OFFER_CHARS, beside=f"{turn.request}\n{turn.reply}")
    return memory._replace(offer=re.split(r"[.!] |。", masked)[-1])


def credit_from(prelude: Prelude | None, prompt: str, draft: Draft) -> str:
    """The credit of the turns that led to the draft, packed."""
    from core.drafts.match.leading import leads_to

    return prelude.credits if prelude and leads_to(prelude.surfaces, prompt, draft) else ""


def not_yet_caught(drafts: Sequence[Draft], key: str, memory: Memory) -> list[Draft]:
    """A turn can stop twice. Its first drafts stand, and only other messages join them."""
    caught = [known.message for known in memory.messages if known.id.turn == key]
    readers = {(one.name or one.address, one.channel) for one in caught}
    return [
        draft
        for draft in drafts
        if not draft.rewords
        and (draft.message.name or draft.message.address, draft.message.channel) not in readers
        and (draft.message.recipient or draft.message.channel)
    ]


def as_earlier(draft_id: DraftId, draft: Draft, request: str) -> Earlier:
    """What later turns are compared with, masked."""
    from core.redaction import redact

    message = draft.message
    name, address, subject, label = (
        part and redact(part, _NAME_CHARS, beside=request)
        for part in (message.name, message.address, message.subject, message.label)
    )
    body = redact(message.body, COMPARED_CHARS, beside=f"{request}\n{message.text}")
    kept = message._replace(text="", body=body, prediction=None, probability=None)
    kept = kept._replace(name=name, address=address, subject=subject, label=label)
    if old := draft.rewords:
        asked, first_body = old.request, old.first_body or old.message.body
    else:
        asked, first_body = redact(request, _REQUEST_CHARS, message.text), ""
    return Earlier(draft_id, kept, draft.digest, asked, draft.assessment.surface, first_body)


def _new_prelude(
    home: Home, project: Project, turn: Turn, work: Work, prelude: Prelude | None
) -> Prelude:
    """An earlier prelude goes on in it, if the two are about the same kind of message."""
    from core.drafts.match.leading import expected_surfaces
    from core.redaction import redact

    names = [skill.name for skill in turn.skills]
    asked = turn.reply if _only_loads(work.prompt) and _asks_back(turn.reply) else work.prompt
    surfaces = tuple(expected_surfaces(asked, names))
    goes_on = prelude and (not surfaces or set(surfaces) & set(prelude.surfaces))
    earned = prelude.credits if prelude and goes_on and (surfaces or not turn.skills) else ""
    if turn.skills:
        from hook.capture.credit import credits_of, packed

        earned = packed(credits_of(home, project, turn, earned))
    return Prelude(redact(work.request, _REQUEST_CHARS, turn.reply), surfaces, earned)


def _only_loads(prompt: str) -> bool:
    """As `/cold-email` or "use the cold-email skill" does."""
    words = prompt.split()
    is_a_command = len(words) == 1 and words[0].startswith(("/", "$"))
    return is_a_command or (len(words) <= 8 and "skill" in prompt.lower())


def _asks_back(reply: str) -> bool:
    return len(reply) <= _QUESTION_CHARS and any(mark in reply for mark in ("?", "？", "か。"))
