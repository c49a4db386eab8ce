"""Skills and cards on disk, as their authors write them."""

import os
import stat
import subprocess
from pathlib import Path


def write_skill(root, name, text="Be brief.", harness=".claude"):
    """Returns the skill's SKILL.md."""
    file = root / harness / "skills" / name / "SKILL.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\nname: {name}\ndescription: A sample.\n---\n{text}\n")
    return file


def write_card(root, name, text):
    file = root / "memory" / "cards" / f"{name}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def make_clone(root, url=None):
    (root / ".git").mkdir(parents=True, exist_ok=True)
    (root / ".git/config").write_text(f'[remote "origin"]\n\turl = {url}\n' if url else "")
    return root


def put(folder, path, content="x", mode=None):
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)
    if mode is not None:
        file.chmod(mode)
    return file


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def mode_of(path):
    return stat.S_IMODE(path.lstat().st_mode)


def tree(folder):
    """Each file's mode and bytes, and each link's target, by path."""
    paths = (Path(top, name) for top, inner, files in os.walk(folder) for name in inner + files)
    return {
        path.relative_to(folder).as_posix(): (
            os.readlink(path) if path.is_symlink() else (mode_of(path), path.read_bytes())
        )
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def git(folder, *arguments, date="2026-01-01T12:00:00Z"):
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    environment = os.environ | {"GIT_COMMITTER_DATE": date}
    command = ["git", *who, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def commit(root, date):
    git(root, "add", "--all")
    git(root, "commit", "-qm", "Edit", date=f"{date}T12:00:00Z")
