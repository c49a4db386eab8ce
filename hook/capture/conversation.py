"""Following a piece of work from turn to turn: the questions before a draft, and the draft."""

import re
from collections.abc import Callable
from itertools import islice
from zlib import crc32

from core.classifier.cues import asks_for_draft
from core.drafts.memory import Memory, Prelude
from core.drafts.model import COMPARED_CHARS, Draft, DraftId, Earlier, Message
from core.transcripts.turn import STUDYING_SKILL, Turn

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


def whole_request(turn: Turn, prelude: Prelude | None) -> str:
    """A prompt that only answers the agent's questions, after those back to what was asked for."""
    if prelude is None or asks_for_draft(turn.prompt):
        return turn.request
    prompts = [turn.prompt]
    for prompt in islice(turn.earlier_prompts(), _MAX_PRELUDE_TURNS):
        prompts.insert(0, prompt)
        if _checksum(prompt) == prelude.asked:
            return turn.request if prompt in turn.request else "\n\n".join(prompts)
    return turn.request


def prelude_after(
    turn: Turn, prelude: Prelude | None, credit: Callable[[str], str]
) -> Prelude | None:
    """The work that is under way after a turn with no draft, if any is.

    `credit` adds the turn's skills to those that are packed already.
    """
    if prelude and prelude.turns >= _MAX_PRELUDE_TURNS:
        prelude = None
    is_begun = asks_for_draft(turn.prompt) or (bool(turn.skills) and _only_loads(turn.prompt))
    is_asking = not turn.written and _asks_back(turn.reply)
    if is_begun or (turn.skills and is_asking):
        return _new_prelude(turn, prelude, credit)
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
    from core.drafts.match.intent import leads_to

    return prelude.credits if prelude and leads_to(prelude.surfaces, prompt, draft) else ""


def after_another_stop(drafts: list[Draft], key: str, memory: Memory) -> list[Draft]:
    """Another hook sent the agent back to work, which may correct its messages or add others."""
    caught = [known for known in memory.messages if known.id.turn == key]
    if caught and drafts and drafts[0].stake:
        return [drafts[0]._replace(rewords=caught[0])]
    readers = {(None, ""), *(_reader(known.message) for known in caught)}
    kept = [draft for draft in drafts if draft.rewords or _reader(draft.message) not in readers]
    return kept if len(kept) == len(drafts) else [draft._replace(step_of=None) for draft in kept]


def as_earlier(draft_id: DraftId, draft: Draft, request: str) -> Earlier:
    """What later turns are compared with, masked."""
    from core.redaction import redact

    message = draft.message
    name, address, subject, label = (
        part and redact(part, _NAME_CHARS, beside=request)
        for part in (message.name, message.address, message.subject, message.label)
    )
    body = redact(message.body, COMPARED_CHARS, beside=f"{request}\n{message.text}")
    kept = message._replace(text="", body=body, prediction=None, probability=None, path="")
    kept = kept._replace(name=name, address=address, subject=subject, label=label)
    if old := draft.rewords:
        first_body = old.first_body or old.message.body
        return old._replace(
            id=draft_id, message=kept, digest=draft.digest, first_body=first_body, is_recent=True
        )
    asked, surface = redact(request, _REQUEST_CHARS, message.text), draft.assessment.surface
    return Earlier(
        draft_id,
        kept,
        draft.digest,
        asked,
        surface,
        follows_up=draft.follows_up,
        begun_in=draft_id.turn,
    )


def _new_prelude(turn: Turn, prelude: Prelude | None, credit: Callable[[str], str]) -> Prelude:
    """An earlier prelude goes on in it, if the two are about the same kind of message."""
    from core.drafts.match.intent import expected_surfaces

    names = [skill.name for skill in turn.skills]
    asked = turn.reply if _only_loads(turn.prompt) and _asks_back(turn.reply) else turn.prompt
    surfaces = tuple(expected_surfaces(asked, names))
    goes_on = prelude and (not surfaces or set(surfaces) & set(prelude.surfaces))
    earned = prelude.credits if prelude and goes_on and (surfaces or not turn.skills) else ""
    begun = prelude.asked if prelude and not asks_for_draft(turn.prompt) else _checksum(turn.prompt)
    return Prelude(begun, surfaces, credit(earned) if turn.skills else earned)


def _checksum(prompt: str) -> str:
    return f"{crc32(prompt.encode(errors='replace')):08x}"


def _reader(message: Message) -> tuple[str | None, str]:
    return message.name or message.address or None, message.channel


def _only_loads(prompt: str) -> bool:
    """As `/cold-email` or "use the cold-email skill" does."""
    words = prompt.split()
    is_a_command = len(words) == 1 and words[0].startswith(("/", "$"))
    return is_a_command or (len(words) <= 8 and "skill" in prompt.lower())


def _asks_back(reply: str) -> bool:
    return len(reply) <= _QUESTION_CHARS and any(mark in reply for mark in ("?", "？", "か。"))
