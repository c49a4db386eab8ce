"""Secrets missed and ordinary lines damaged: `python -m benchmarks.masking [--held-out]`.

A checksum parts the lines of `masking.txt` in two. The rules are tuned on one half, whose errors
are listed. The other half gives the figures, and only counts are shown for it.
"""

import re
import sys
from pathlib import Path
from zlib import crc32

from core.secrets import mask


def half(*, held_out):
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    cases = (line for line in lines if not line.startswith("# "))
    return [line.replace(r"\n", "\n") for line in cases if crc32(line.encode()) % 2 == held_out]


def is_missed(line):
    """Unless the whole of the secret is gone."""
    before, secret, after = re.split("[«»]", line)
    left = mask(before + secret + after).removeprefix(before).removesuffix(after)
    return any(piece in left.replace("[secret]", "") for piece in re.findall(r"\w{3,}", secret))


def errors(lines):
    missed = [line for line in lines if "«" in line and is_missed(line)]
    return missed, [line for line in lines if "«" not in line and mask(line) != line]


if __name__ == "__main__":
    held_out = "--held-out" in sys.argv
    lines = half(held_out=held_out)
    missed, damaged = errors(lines)
    secrets = sum("«" in line for line in lines)
    for line in () if held_out else (*missed, *damaged):
        print(f"{line!r} became {mask(re.sub('[«»]', '', line))!r}")
    print(f"Missed {len(missed)} of {secrets} secrets.")
    print(f"Damaged {len(damaged)} of {len(lines) - secrets} lines without one.")
