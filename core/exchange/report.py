"""What an import did, and what it could not use."""

from dataclasses import dataclass, field

MAX_PROBLEMS = 1_000


@dataclass
class ImportReport:
    added: int = 0
    already_there: int = 0
    left_out: int = 0
    decisions: int = 0
    outcomes: int = 0
    problems: list[str] = field(default_factory=list)
    unlisted_problems: int = 0

    def remark(self, where: str, what: str) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(f"{where}: {what}")
        else:
            self.unlisted_problems += 1

    def leave_out(self, where: str, why: str) -> None:
        self.left_out += 1
        self.remark(where, why)
