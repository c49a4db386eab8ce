"""Which texts of a skill are one version, and so share their labels."""

from collections.abc import Iterable

from core.artifacts.texts import Text


def families(texts: Iterable[Text]) -> list[list[Text]]:
    """Each version's texts. Both come oldest first, as `texts` must."""
    found: list[list[Text]] = []
    family_of: dict[str | None, list[Text]] = {}
    for text in texts:
        if text.minor and text.parent in family_of:
            family = family_of[text.parent]
        else:
            found.append(family := [])
        family.append(text)
        family_of[text.fingerprint] = family
    return found


def kin(texts: Iterable[Text], fingerprint: str | None) -> frozenset[str]:
    """Every name of every text in that one's version."""
    named = (frozenset(n for text in family for n in text.names) for family in families(texts))
    return next((names for names in named if fingerprint in names), frozenset())
