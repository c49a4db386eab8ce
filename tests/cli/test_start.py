"""The command starts in any project, and hands on the environment that it was given."""

import os
import subprocess
import sys

START = [sys.executable, "-P", "-c", "from outcome_review import main; main()"]


def test_a_projects_modules_are_not_ours_and_its_check_gets_the_same_variables(project):
    for module in ("cli.py", "core/__init__.py", "bot.py", "hook.py", "click.py", "json.py"):
        (project / module).parent.mkdir(exist_ok=True)
        (project / module).write_text("raise SystemExit('the project ran')\n")
    given = {name: os.environ[name] for name in ("PATH", "HOME", "OUTCOME_HOME")}
    given |= {"PYTHONPATH": ".", "LC_CTYPE": "C.UTF-8"}

    printed = subprocess.check_output([*START, "verify", "--", "env"], env=given, text=True)

    assert dict(line.split("=", 1) for line in printed.splitlines()) == given
