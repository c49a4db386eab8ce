"""docs/reference.md and .env.example list exactly what the code has."""

import re
from pathlib import Path

import click
import pytest

from cli.main import outcome
from core.settings import Settings, load_settings, variable

ROOT = Path(__file__).parent.parent
DEFAULTS = {variable(name): field.default for name, field in Settings.model_fields.items()}


@pytest.fixture
def reference():
    return (ROOT / "docs" / "reference.md").read_text()


def commands(group=outcome, path="outcome"):
    """Each command's full name, with its options."""
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            options = (one for one in command.params if isinstance(one, click.Option))
            yield f"{path} {name}", {flag for o in options for flag in o.opts + o.secondary_opts}


def test_the_reference_lists_every_setting_with_its_default(reference):
    documented = dict(re.findall(r"(?m)^\| `(OUTCOME_\w+)` \| (.+?) \|", reference))

    assert documented.keys() == {*DEFAULTS, "OUTCOME_HOME", "OUTCOME_ENV_FILE"}
    for name, default in DEFAULTS.items():
        assert documented[name] == f"`{default}`" if default else "`" not in documented[name]


def test_the_reference_lists_every_command_with_its_options(reference):
    rows = re.findall(r"(?m)^\| `(outcome(?: [a-z]+)+)[^`]*` \|(.*?) \| [A-Z[]", reference)
    documented = {name: set(re.findall(r"--[\w-]+", options)) for name, options in rows}

    assert documented == {name: options - {"--json"} for name, options in commands()}


def test_the_reference_names_the_commands_that_print_no_json(reference):
    sentence = re.search(r"All but ([^.]+)\stake `--json`", reference)[1]
    named = {f"outcome {name}" for name in re.findall(r"`(.+?)`", sentence)}

    assert named == {name for name, options in commands() if "--json" not in options}


def test_the_example_file_shows_every_setting_at_its_default(home, monkeypatch):
    monkeypatch.delenv("OUTCOME_TIMEZONE")
    defaults = load_settings(home).model_dump()
    enabled = (ROOT / ".env.example").read_text().replace("#OUTCOME_", "OUTCOME_")
    home.env_file.write_text(enabled)

    assert set(re.findall(r"(?m)^(OUTCOME_\w+)=", enabled)) == DEFAULTS.keys()
    assert load_settings(home).model_dump() == defaults


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (path or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text().lower())
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
