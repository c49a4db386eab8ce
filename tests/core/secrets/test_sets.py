"""Masking on a set of drafts that hold no secret, and on a set that hold one each.

Both are model-written. In `secrets.txt` the secret stands between « and ». `{24}` is 24 random
characters, `{hex}` a random hexadecimal key, and `{}` nothing: it keeps scanners from alarm.
"""

import random
import re
import string
from pathlib import Path

from benchmarks import masking
from core.secrets import MASK, mask


def lines(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


def filled(line):
    chance = random.Random(line)

    def noise(place):
        if place[1] == "hex":
            return chance.randbytes(20).hex()
        return "".join(chance.choices(string.ascii_letters + string.digits, k=int(place[1] or 0)))

    return re.sub(r"\{(\d*|hex)\}", noise, line)


def test_prose_links_and_reference_numbers_stay_whole():
    damaged = [mask(line) for line in lines("prose.txt") if mask(line) != line]
    # Nothing tells these two from a password that is given.
    assert damaged == ["The password is [secret]. Long live the passkey.", "Passphrase: [secret]."]


def test_each_secret_is_masked_and_nothing_beside_it():
    cases = {
        re.sub("[«»]", "", line): re.sub("«.*»", MASK, line)
        for line in map(filled, lines("secrets.txt"))
    }
    assert [mask(text) for text, masked in cases.items() if mask(text) != masked] == []


def test_payment_numbers_and_passwords_in_prose_go_and_other_figures_stay():
    assert masking.errors(masking.half(held_out=False)) == ([], [])
