"""A seller's sessions with an agent, and the truth about each: what was written, and by what.

Nothing here knows the product's rules. A message is whatever the seller meant as one.
"""

import tomllib
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from tests.support.agent import CODING_REPLY, CODING_REQUEST
from tests.support.drafts import quoted

LANGUAGES = tomllib.loads(Path(__file__).with_suffix(".toml").with_stem("quarter").read_text())
SKILLS = ("cold-email", "social-post", "pricing", "deploy")
FIRMS = tuple(
    start + end
    for start in (
        "Al",
        "Bren",
        "Cor",
        "Dal",
        "Fen",
        "Gal",
        "Hol",
        "Kes",
        "Lum",
        "Mar",
        "Nor",
        "Pel",
    )
    for end in ("tica", "vex", "dora", "mont", "rix", "sana", "wick", "bury", "quist", "zen")
)
FRAMES = (
    "{text}",
    "{lead_in}\n\n{text}\n\n{offer}",
    "{lead_in}\n\n---\n\n{text}\n\n---\n\n{offer}",
    "{lead_in}\n\n```\n{text}\n```",
    "{quoted}\n\n{offer}",
)
ITEMS = (
    "**{label}**\n\n{text}\n\n---",
    "### {name} ({firm})\n\n{text}",
    "{n}. {firm}\n\n```\n{text}\n```",
    "{text}",
)
_numbers = count()


@dataclass(frozen=True)
class Real:
    """One real message."""

    language: str
    skill: str | None
    name: str = ""
    firm: str = ""
    opened_by: "Real | None" = None  # The first message of its thread, if it is a follow-up.
    number: int = field(default_factory=lambda: next(_numbers))

    @property
    def thread(self):
        return self.opened_by or self

    def follow_up(self, skill):
        return Real(self.language, skill, self.name, self.firm, self.thread)


@dataclass
class Opened:
    """A thread that a later session may come back to."""

    first: Real
    day: int
    is_an_invitation: bool = False
    is_chased: bool = False


@dataclass
class Turn:
    request: str
    reply: str
    wrote: dict[Real, tuple[str, ...]]  # Phrases that, together, only that message's draft holds.
    options: dict = field(default_factory=dict)


class Session:
    def __init__(self, language, chance, day, opened):
        """`opened` holds the threads of the earlier sessions in this language, and gains these."""
        self.language, self.chance, self.turns = language, chance, []
        self.day, self.opened = day, opened
        self.words = LANGUAGES[language]
        fresh = [firm for firm in FIRMS if all(firm != one.first.firm for one in opened[-100:])]
        self.leads = list(
            zip(chance.sample(self.words["people"], 8), chance.sample(fresh, 8), strict=True)
        )
        self.loaded = set()
        self.skill = chance.choices(["cold-email", None], [6, 1])[0]

    def play(self):
        for _ in range(self.pick([0, 1, 2, 3])):
            self.come_back()
        work = [self.one_email, self.batch, self.posts, self.quotes, self.sequence]
        for scene in dict.fromkeys(
            self.chance.choices(work, [4, 4, 1.5, 1, 1.5], k=2)[: self.pick([1, 2])]
        ):
            if self.sometimes(0.3):
                self.code()
            scene()
        return self.turns

    def one_email(self):
        real = self.lead()
        request, body = self.say("ask", real), "long"
        if self.sometimes(0.25):
            self.turn(request, self.say("question"), skill=self.skill)
            request = self.say("answer")
        if self.sometimes(0.15):
            letters = [self.letter(real, one) for one in ("long", "warm")]
            labels = [self.say("option", n=n) for n in (1, 2)]
            reply = "\n\n".join(f"**{a}**\n\n{b}" for a, b in zip(labels, letters, strict=True))
            self.turn(f"{request} {self.say('ask_options')}", reply, [(real, body)], self.skill)
        else:
            self.show(request, real, body, self.skill)
        for prompt, reworded in (("warmer", "warm"), ("shorter", "short")):
            if self.sometimes(0.4):
                self.show(self.say(prompt), real, body := reworded)
        self.afterwards(real, body)

    def afterwards(self, real, body):
        if self.sometimes(0.2):
            self.turn(*self.words["aside"])
        if self.sometimes(0.15):
            return self.translate(real, body)
        if self.sometimes(0.3):
            self.turn(
                self.say("send"),
                self.say("sent", real),
                [(real, body)],
                calls=[self.call(real, body)],
            )
        if self.sometimes(0.35):
            follow_up = real.follow_up(real.skill)
            subject = self.pick(["Re: ", "Re: ", ""]) + self.say("subject", real)
            text = self.say("follow")
            reply = self.framed(self.say("letter", real, subject=subject, body=text))
            self.turns.append(Turn(self.say("ask_follow"), reply, {follow_up: (text,)}))
        elif self.sometimes(0.2):
            invitation = Real(self.language, real.skill, real.name, real.firm)
            self.invite(self.say("ask_invitation", real), invitation)
        elif self.leads and self.sometimes(0.6):
            other = self.lead()
            self.show(self.say("same_for", other), other, body)
        return None

    def come_back(self):
        """To someone of an earlier session. The seller names the firm if there is a namesake."""
        quiet = [one for one in self.opened if 5 <= self.day - one.day <= 40 and not one.is_chased]
        if not quiet:
            return
        chosen = self.pick(quiet)
        first = chosen.first
        of_that_name = [one.first for one in self.opened if one.first.name == first.name]
        if self.sometimes(0.25) and sum(one.firm == first.firm for one in of_that_name) == 1:
            invitation = Real(self.language, None, first.name, first.firm)
            self.invite(self.say("ask_second_matter", first), invitation)
            return
        chosen.is_chased = True
        ask = "ask_chase_by_name" if len(of_that_name) == 1 and self.sometimes(0.5) else "ask_chase"
        ask, subject, body = (
            ("ask_chase_invitation", "invitation_subject", "follow_invitation")
            if chosen.is_an_invitation
            else (ask, "subject", "follow")
        )
        subject = self.pick([f"Re: {self.say(subject, first)}", self.say("new_subject")])
        text = self.say(body)
        reply = self.framed(self.say("letter", first, subject=subject, body=text))
        self.turns.append(Turn(self.say(ask, first), reply, {first.follow_up(None): (text,)}))

    def invite(self, request, real):
        subject, text = self.say("invitation_subject"), self.say("invitation")
        self.plain(request, real, self.say("letter", real, subject=subject, body=text))
        self.turns[-1].wrote = {real: (text,)}
        self.opened.append(Opened(real, self.day, is_an_invitation=True))

    def sequence(self):
        """Its later steps are whole letters, or a bare line or two."""
        first, are_bare = self.lead(), self.sometimes(0.4)
        self.opened[-1].is_chased = True
        texts = [self.say("long", first), self.say("follow"), self.say("last")]
        subject = self.pick(["Re: ", ""]) + self.say("subject", first)
        steps = [self.letter(first, "long")] + [
            text if are_bare else self.say("letter", first, subject=subject, body=text)
            for text in texts[1:]
        ]
        label, numbers = self.pick([("label", (1, 2, 3)), ("day_label", (1, 4, 10))])
        heading = self.pick(["**{}**", "### {}"])
        reply = "\n\n".join(
            f"{heading.format(self.say(label, n=n))}\n\n{step}"
            for n, step in zip(numbers, steps, strict=True)
        )
        self.turn(self.say("ask_sequence", first), reply, skill=self.skill)
        reals = [first, first.follow_up(self.skill), first.follow_up(self.skill)]
        self.turns[-1].wrote = {real: (text,) for real, text in zip(reals, texts, strict=True)}

    def translate(self, real, body):
        words = LANGUAGES["de" if self.language == "en" else "en"]
        text = words[body].format(firm=real.firm, day=words["days"][0])
        name = real.name if real.name[0] < "\u0370" else self.pick(words["people"])
        subject = words["subject"].format(firm=real.firm)
        reply = self.framed(words["letter"].format(subject=subject, name=name, body=text))
        self.turns.append(Turn(self.say("translate"), reply, {real: (text,)}))

    def batch(self):
        reals = [self.lead() for _ in range(min(len(self.leads) - 2, self.chance.randint(3, 8)))]
        request = self.say("ask_many", leads=", ".join(f"{r.name} ({r.firm})" for r in reals))
        wrote, place = (
            [(real, "long") for real in reals],
            self.pick(["reply", "reply", "files", "csv", "tool"]),
        )
        if place == "tool":
            calls = [self.call(real, "long") for real in reals]
            self.turn(request, self.say("sent", reals[0]), wrote, self.skill, calls=calls)
            return
        self.hand_over(request, place, wrote, self.skill)
        if self.sometimes(0.3):
            real, day = self.pick(reals), self.words["days"][1]
            reply = self.framed(self.letter(real, "long", day=day))
            phrases = (real.name, self.say("long", real, day=day))
            self.turns.append(Turn(self.say("move", real, day=day), reply, {real: phrases}))
        elif self.sometimes(0.4):
            self.hand_over(self.say("shorter"), place, [(real, "short") for real in reals])

    def hand_over(self, request, place, wrote, skill=None):
        letters = {real: self.letter(real, body) for real, body in wrote}
        files = {f"out/{real.firm.lower()}.md": text for real, text in letters.items()}
        if place == "csv":
            rows = (f'{_address(real)},"{text}"' for real, text in letters.items())
            files = {"merge.csv": "\n".join(["email,body", *rows])}
        if place != "reply":
            self.turn(
                request, "\n".join(f"- `{path}`" for path in files), wrote, skill, files=files
            )
            return
        item = self.pick(ITEMS)
        items = (
            item.format(
                n=n, label=self.say("label", n=n), text=text, name=real.name, firm=real.firm
            )
            for n, (real, text) in enumerate(letters.items(), 1)
        )
        self.turn(
            request, "\n\n".join([self.say("lead_in"), *items, self.say("offer")]), wrote, skill
        )

    def posts(self):
        real = Real(self.language, self.pick(["social-post", "social-post", None]))
        self.plain(self.say("ask_post"), real, self.say("post"), real.skill)
        if self.sometimes(0.5):
            self.plain(self.say("shorter"), real, self.say("short_post"))
        if self.sometimes(0.5):
            self.plain(
                self.say("ask_other_post"), Real(self.language, real.skill), self.say("other_post")
            )

    def quotes(self):
        real, other = (
            Real(self.language, "pricing", firm=firm) for firm in self.chance.sample(FIRMS, 2)
        )
        self.plain(self.say("ask_quote", real), real, self.say("quote", real, price=40), "pricing")
        if self.sometimes(0.5):
            self.plain(self.say("discount"), real, self.say("quote", real, price=36))
        if self.sometimes(0.4):
            self.plain(self.say("ask_quote", other), other, self.say("quote", other, price=40))

    def code(self):
        reply = CODING_REPLY + self.pick(["", " Shall I commit it?"])
        self.turn(
            CODING_REQUEST,
            reply,
            skill=self.pick(["deploy", None]),
            files={"src/dates.py": "x = 1"},
        )

    def show(self, request, real, body, skill=None):
        self.turn(request, self.framed(self.letter(real, body)), [(real, body)], skill)

    def plain(self, request, real, text, skill=None):
        self.turn(request, self.framed(text), skill=skill)
        self.turns[-1].wrote = {real: (text,)}

    def turn(self, request, reply, wrote=(), skill=None, **options):
        """An agent loads a skill once, and only now and then asks for it again."""
        if skill and (skill not in self.loaded or self.sometimes(0.3)):
            self.loaded.add(skill)
            options["skill"] = skill
        phrases = {real: (real.name, self.say(body, real)) for real, body in wrote}
        self.turns.append(Turn(request, reply, phrases, options))

    def lead(self):
        real = Real(self.language, self.skill, *self.leads.pop())
        self.opened.append(Opened(real, self.day))
        return real

    def letter(self, real, body, **blanks):
        text = self.say(body, real, **blanks)
        return self.say("letter", real, subject=self.say("subject", real), body=text)

    def call(self, real, body):
        text = self.letter(real, body).partition("\n\n")[2]
        arguments = {"to": _address(real), "subject": self.say("subject", real), "body": text}
        return "mcp__gmail__send_email", arguments

    def framed(self, text):
        talk = {name: self.say(name) for name in ("lead_in", "offer")}
        return self.pick(FRAMES).format(text=text, quoted=quoted(text), **talk)

    def say(self, what, real=None, **blanks):
        wording = self.words[what]
        known = {"name": real.name, "firm": real.firm} if real else {}
        blanks = {"day": self.words["days"][0], **known, **blanks}
        return (wording if isinstance(wording, str) else self.pick(wording)).format(**blanks)

    def pick(self, among):
        return self.chance.choice(among)

    def sometimes(self, share):
        return self.chance.random() < share


def _address(real):
    return f"finance@{real.firm.lower()}.example"
