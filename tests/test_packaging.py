"""The wheel is whole without the checkout, and the files in deploy/ call what it provides."""

import json
import os
import plistlib
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.command import OUTCOME

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "cli", "core", "hook", "outcome_review")

# Only the wheel and the libraries: without `site`, an editable install cannot stand in for it.
RUN_FROM_WHEEL = """
import sys
sys.path += {libraries!r}
from outcome_review import main
main()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = folder.iterdir()
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def outcome(installed, project):
    script = RUN_FROM_WHEEL.format(libraries=[path for path in sys.path if "-packages" in path])
    environment = os.environ | {"PYTHONPATH": str(installed)}

    def outcome(*arguments):
        command = [sys.executable, "-S", "-c", script, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=environment))

    return outcome


def files_in(folder):
    files = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {file for file in files if "__pycache__" not in file.parts}


def test_the_wheel_holds_the_code_the_model_the_page_and_the_migrations(installed):
    for package in PACKAGES:
        assert files_in(ROOT / package) <= files_in(installed / package)
    assert files_in(ROOT / "alembic") == files_in(installed / "core" / "migrations")
    assert (installed / "core" / "classifier" / "weights.json").is_file()
    assert (installed / "cli" / "demo" / "static" / "index.html").is_file()


def test_the_wheel_adds_nothing_to_the_alembic_library(installed):
    folders = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"}

    assert folders == set(PACKAGES)


def test_the_wheel_migrates_a_new_ledger_and_loads_its_model(outcome):
    status = outcome("status")

    assert (status["entries"], status["classifier"]) == (0, "shipped")


def test_the_wheel_installs_its_own_copy_of_the_hook(outcome, installed):
    settings = Path(outcome("hook", "install")["file"])

    assert str(installed / "hook" / "foreground.py") in settings.read_text()


def test_the_image_is_given_every_file_that_the_wheel_is_built_from():
    admitted = re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text())

    assert {*PACKAGES, "alembic", "pyproject.toml", "README.md"} <= set(admitted)
    assert all((ROOT / name).exists() for name in admitted)


def test_the_launchd_agent_starts_the_bot_and_keeps_why_it_stopped(home):
    agent = plistlib.loads((ROOT / "deploy" / "outcome-review.plist").read_bytes())
    command, logs = home.user / ".local" / "bin" / "outcome", home.user / "Library" / "Logs"
    for folder in (command.parent, logs):
        folder.mkdir(parents=True)
    command.symlink_to(OUTCOME)

    subprocess.run(agent["ProgramArguments"], check=False)

    assert "OUTCOME_TELEGRAM_TOKEN is not set" in (logs / "outcome-review.err").read_text()
