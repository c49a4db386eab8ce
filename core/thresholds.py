"""How much evidence each decision takes."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    install_min_helped: int = 2
    install_margin: int = 2  # How far helped must lead hurt.
    revert_min_hurt: int = 1  # Failed checks since promotion.
    # One ignored email proves nothing, so labels have a threshold of their own.
    bad_label_margin: int = 2
    label_window: int = 10
    cooldown_seconds: int = 86_400
