"""The apostrophe that stops a spreadsheet from running a CSV cell as a formula."""

import re

# A text that itself looks guarded is guarded again, so that `remove` always undoes `add`.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def add(cell: str) -> str:
    return "'" + cell if _RISKY.match(cell) else cell


def remove(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
