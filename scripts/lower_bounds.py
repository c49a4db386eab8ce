"""Prints a constraints file that holds each dependency at its lower bound."""

import re
import sys
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
    for requirement in project["project"]["dependencies"]:
        name, bound = re.split(r"(?:\[\w+\])?>=", requirement.partition(",")[0])
        sys.stdout.write(f"{name}=={bound}\n")
