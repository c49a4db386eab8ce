"""Importing 100,000 signals of 200 skills: `python -m benchmarks.importing`.

With RELEASED_BIN set to the `outcome` of another install, that one imports the same workspace too.
Each import is one command on a new SQLite ledger, whose creation is not timed. Rows have the fields
that Brigade writes. On a busy machine go by processor time.
"""

import os
import random
import resource
from datetime import UTC, datetime, timedelta

from benchmarks.measuring import process_cost, scratch_machine
from core.exchange.workspace import chain, records
from core.snapshots.fingerprint import sha256
from tests.support.command import OUTCOME
from tests.support.files import write_skill

SIGNALS, SKILLS = 100_000, 200
START = datetime(2025, 1, 1, tzinfo=UTC)


def rows():
    chance = random.Random(1)
    for number in range(SIGNALS):
        skill, model = f"skill-{chance.randrange(SKILLS)}", f"model-{chance.randrange(4)}"
        yield {
            "schema_version": 1,
            "artifact_id": skill,
            "artifact_kind": "skill",
            "source": "verify",
            "signal_value": chance.choice((1, 1, 1, -1)),
            "evidence_ref": f".brigade/work/verify-runs/{number:06}/receipt.json",
            "task_id": "",
            "ts": (START + timedelta(minutes=5 * number)).isoformat(),
            "content_fingerprint": sha256(f"{skill} {3 * number // SIGNALS}"),
            "capability_fingerprint": sha256(model),
            "context": {"harness": "codex", "model": model, "platform": "Linux", "python": "3.11"},
        }


def import_cost(command):
    with scratch_machine() as machine:
        for number in range(SKILLS):
            write_skill(machine.project, f"skill-{number}", f"Advice number {number}.")
        (machine.project / records.FOLDER).mkdir(parents=True)
        chain.append(machine.project / records.FOLDER / records.RECORDS, rows(), None)
        process_cost([command, "list"], machine)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        wall, megabytes = process_cost([command, "import", "."], machine)
        processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{command}: {wall:.1f} s ({processor:.1f} s of processor time), {megabytes:.0f} MB")
    return wall, processor


if __name__ == "__main__":
    ours = import_cost(OUTCOME)
    if released := os.environ.get("RELEASED_BIN"):
        wall, processor = (old / new for old, new in zip(import_cost(released), ours, strict=True))
        print(f"{wall:.1f} times faster ({processor:.1f} in processor time)")
