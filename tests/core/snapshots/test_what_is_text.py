import os
import shutil
import subprocess

import pytest

from core.errors import OutcomeError
from core.snapshots.bundle import read_bundle
from core.snapshots.ignore import is_hidden
from tests.support.files import commit, git, link, make_clone, put, write_skill


@pytest.fixture
def skill(project):
    return write_skill(make_clone(project), "deploy").parent


def files_of(skill):
    return sorted(read_bundle(skill).files.keys() - {"SKILL.md"})


@pytest.mark.parametrize(
    "path",
    [
        *(".git/HEAD", "vendor/tool/.git", ".hg/store", "node_modules/a/index.js", ".venv/bin/pip"),
        *("py/pyvenv.cfg", "conda/conda-meta/history", "target/CACHEDIR.TAG", ".SKILL.md.swp"),
        *(".env", "scripts/.env.local", "prod.env", "keys/server.PEM", "id_ed25519", ".npmrc"),
        *("credentials.json", "client_secret_42.json", "secrets/crm.txt", "outputs/quote.md"),
    ],
)
def test_machinery_and_secret_files_are_not_text(skill, path):
    put(skill, path)
    assert files_of(skill) == []


@pytest.mark.parametrize(
    "path", [".env.example", "secrets.md", "env/notes.md", "keys.md", "ref/output/a.md"]
)
def test_a_file_that_only_sounds_like_one_is_text(skill, path):
    put(skill, path)
    assert files_of(skill) == [path]


def test_a_folder_that_is_not_text_is_never_entered(skill, monkeypatch):
    put(skill, ".gitignore", "res/\n")
    for path in ("res/a/quote.md", "node_modules/a/index.js", "py/pyvenv.cfg", "ref/a.md"):
        put(skill, path)
    entered, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: entered.append(path) or scandir(path))
    read_bundle(skill)
    assert [path for path in entered if str(skill) in str(path)] == [skill, skill / "ref"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("*.log\nres/\n", ""),
        ("*.log\n", "!keep.log\n/notes.md\n"),
        ("res/\n.claude/*\n!.claude/skills/\n", "ref/**/*.md\n"),
        (".claude/skills/deploy/res\n", "\ufeff*.log\r\nnotes.md \r\n"),
        ("**/skills/*/ref/\n", "res/*\n!res/keep.log\n[\n\\\n"),
        ("deep/\n", "/*\n!/SKILL.md\n!/ref/\n"),
        ("", "/*\n!/SKILL.md\n!/ref/\n*.log\n"),
        ("", "res/**\n**/deep\n"),
        ("", "deep/\n!ref/\n"),
        ("", "*\n!SKILL.md\n!.gitignore\n!*/\n!*.md\n"),
    ],
)
def test_what_git_ignores_is_not_text(project, outer, inner):
    skill = write_skill(project, "deploy").parent
    for folder in (".", "res", "ref", "ref/deep"):
        for name in ("notes.md", "a.log", "keep.log"):
            put(skill / folder, name)
    put(project, ".gitignore", outer)
    put(skill, ".gitignore", inner)
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    addable = subprocess.check_output(listing, cwd=skill, text=True).split()
    assert sorted(read_bundle(skill).files) == sorted(addable)


@pytest.mark.parametrize("file", [".git/info/exclude", "~/.config/git/ignore", "~/everywhere"])
def test_gits_other_lists_count_too(skill, project, home, monkeypatch, file):
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    if file == "~/everywhere":
        put(home.user, ".gitconfig", "[core]\n\texcludesFile = ~/everywhere\n")
    put(project, os.path.expanduser(file), "*.csv\n")
    put(skill, "leads.csv")
    assert files_of(skill) == []


@pytest.mark.parametrize("pattern", [".claude", ".claude/", "/.claude/*", "skills/", "*", "*.md"])
def test_a_project_that_ignores_the_whole_skill_does_not_take_its_text_away(
    skill, project, pattern
):
    put(project, ".gitignore", f"{pattern}\nres/\n")
    for path in ("ref/tone.md", "res/quote.txt"):
        put(skill, path)
    assert (files_of(skill), is_hidden(skill)) == (["ref/tone.md"], True)


def test_a_skill_that_is_a_repository_follows_its_own_rules(skill, project):
    put(project, ".gitignore", "lib/\n")
    put(make_clone(skill), ".git/info/exclude", "*.csv\n")
    for path in ("lib/tool.py", "leads.csv"):
        put(skill, path)
    assert files_of(skill) == ["lib/tool.py"]


def test_a_link_does_not_bring_a_secret_file_into_the_text(skill):
    put(skill, ".env")
    link(skill / "settings.txt", ".env")
    assert files_of(skill) == []


def test_links_that_lead_in_circles_are_harmless(skill):
    link(skill / "deploy", skill)
    link(skill / "loop", "loop")
    link(skill / "ref/up", "..")
    assert (files_of(skill), read_bundle(skill).warnings) == ([], ())


def test_a_worktree_follows_the_exclusions_of_its_repository(project, tmp_path):
    write_skill(project, "deploy")
    git(project, "init", "-q")
    commit(project, "2026-01-01")
    git(project, "worktree", "add", "-q", tmp_path / "idea")
    put(project, ".git/info/exclude", "leads.csv\n")
    assert files_of(put(tmp_path, "idea/.claude/skills/deploy/leads.csv").parent) == []


@pytest.mark.parametrize(
    "settings",
    [
        "[core]\nexcludesFile = ~/exact\n",
        "[include]\npath = ~/included\n",
        "[core]\nexcludesFile = ~/lower\nignorecase = true\n",
    ],
)
def test_the_settings_of_a_repository_count(project, home, settings):
    git(project, "init", "-q")
    put(home.user, "exact", "*.CSV\n")
    put(home.user, "lower", "*.csv\n")
    put(home.user, "included", "[core]\nexcludesFile = ~/exact\n")
    put(project, ".git/config", (project / ".git/config").read_text() + settings)
    assert files_of(put(write_skill(project, "deploy").parent, "Leads.CSV").parent) == []


@pytest.mark.parametrize("name", [":(glob)a.csv", "a\nb.csv", "[ab] *.csv", "-x.csv"])
def test_any_name_is_only_a_name_to_git(skill, name):
    put(skill, ".gitignore", "*.csv\n")
    for path in (name, f"{name}.md"):
        put(skill, path)
    assert files_of(skill) == sorted([".gitignore", f"{name}.md"])


def test_without_git_nothing_is_read_that_it_might_ignore(project, monkeypatch):
    skill = put(write_skill(project, "deploy").parent, "leads.csv").parent
    monkeypatch.setenv("PATH", "")
    assert files_of(skill) == ["leads.csv"]
    put(project, ".gitignore", "*.csv\n")
    with pytest.raises(OutcomeError, match="git is not installed"):
        read_bundle(skill)
