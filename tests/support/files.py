"""Skills and cards on disk, as their authors write them."""


def write_skill(root, name, text="Be brief.", harness=".claude"):
    """Returns the skill's SKILL.md."""
    file = root / harness / "skills" / name / "SKILL.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\nname: {name}\n---\n{text}\n")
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
