"""Content fingerprints, bit for bit as Brigade 0.30 takes them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

SKILL_FILE = "SKILL.md"
# Stamps work whose text could not be told. No fingerprint at all would count for the current text.
UNKNOWN_TEXT = "unknown"
_LINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")


@dataclass(frozen=True)
class Fingerprint:
    """One text of an artifact.

    Brigade sorts a bundle's files one way in a harness folder and another in its registry, so the
    same text can have two hashes. The first is its name here; signals may carry either.
    """

    fingerprint: str
    registry_fingerprint: str

    @property
    def names(self) -> tuple[str, str]:
        return self.fingerprint, self.registry_fingerprint


def sha256(data: bytes | str) -> str:
    raw = data.encode(errors="surrogateescape") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()


def json_digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")))


def short(fingerprint: str | None) -> str:
    return fingerprint[:7] if fingerprint else UNKNOWN_TEXT


def skill_hashes(hashes: Mapping[str, str]) -> Fingerprint:
    """`hashes` maps each file's relative path to the SHA-256 of its bytes."""
    if hashes.keys() == {SKILL_FILE}:
        return Fingerprint(hashes[SKILL_FILE], hashes[SKILL_FILE])
    by_component = sorted(hashes, key=lambda path: path.split("/"))
    return Fingerprint(
        sha256(_listing(by_component, hashes)), sha256(_listing(sorted(hashes), hashes))
    )


def card_hashes(cards: Mapping[str, bytes]) -> dict[str, Fingerprint]:
    """Each card's fingerprint, which takes in every card that it reaches through [[links]]."""
    hashes = {name: sha256(content) for name, content in cards.items()}
    by_target = {name.lower(): name for name in sorted(cards, reverse=True)}
    links = {
        name: {by_target[target] for target in link_targets(content) if target in by_target}
        for name, content in cards.items()
    }
    found = {}
    for name, own in hashes.items():
        linked = sorted(_reachable(name, links) - {name})
        fingerprint = sha256(f"{own}\0{_listing(linked, hashes)}") if linked else own
        found[name] = Fingerprint(fingerprint, fingerprint)
    return found


def link_targets(card: bytes) -> list[str]:
    targets = []
    for link in _LINK.findall(card.decode(errors="replace")):
        target = link.strip().removeprefix("cards/").partition("|")[0].partition("#")[0]
        targets.append(target.strip().removesuffix(".md").lower())
    return targets


def _reachable(start: str, links: Mapping[str, set[str]]) -> set[str]:
    reached, frontier = {start}, [start]
    while frontier:
        unseen = links[frontier.pop()] - reached
        reached |= unseen
        frontier += unseen
    return reached


def _listing(names: Iterable[str], hashes: Mapping[str, str]) -> str:
    return "".join(f"{name}\0{hashes[name]}\0" for name in names)
