"""Starts the `outcome` command. Unlike `cli` or `core`, no project has a module of this name."""

import os
import sys


def main() -> None:
    """Import nothing of a project's by mistake, yet leave PYTHONPATH to a command that we run."""
    named = os.environ.get("PYTHONPATH")
    theirs = {os.path.abspath(folder) for folder in named.split(os.pathsep)} if named else set()
    ours = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # They stay, last of all, for an install whose libraries are found through the variable.
    last = sorted((f for f in sys.path if f in theirs), key=lambda folder: folder != ours)
    sys.path[:] = [folder for folder in sys.path if folder not in theirs] + last

    from cli.main import main as run_command

    run_command()
