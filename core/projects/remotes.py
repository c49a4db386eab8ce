"""One name for a remote, however a clone spells its address."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

# The hosts whose SSH door has a name of its own.
_MAIN_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
    "ssh.dev.azure.com": "dev.azure.com",
    "vs-ssh.visualstudio.com": "dev.azure.com",
}
_MOST_INCLUDES = 3  # Within each other, in the settings of SSH.


def listed(config: str) -> list[str | None]:
    """The remotes in a repository's settings. The first is `origin`, if there is one.

    They are followed by their spellings, under which earlier releases knew them.
    """
    found = sorted(_settings(config, "remote", "url"), key=lambda remote: remote[0] != "origin")
    in_order = [url for _, url in found]
    names = (*(identity(url, config) for url in in_order), *map(_as_spelled, in_order))
    return list(dict.fromkeys(names))


def identity(url: str, config: str = "") -> str | None:
    """Host and path, such as github.com/acme/site. It is free of credentials."""
    if "." not in (_as_spelled(url) or "").partition("/")[0]:
        url = _expanded(url, config)
    host, _, path = (_as_spelled(url) or "").partition("/")
    if not host:
        return None
    if not url.startswith("http"):
        host = _behind_alias(host)
    host = _MAIN_HOSTS.get(host, host)
    if host.endswith(".visualstudio.com"):  # Azure's older address.
        organisation = host.partition(".")[0]
        host, path = "dev.azure.com", f"{organisation}/{path.removeprefix('defaultcollection/')}"
    if host == "dev.azure.com":
        path = re.sub(r"^v3/(.+)/", r"\1/_git/", path)
    return f"{host}/{path}"


def read_settings(file: Path) -> str:
    """Empty if the file is missing or closed to us."""
    try:
        return file.read_text("utf-8", "replace") if file.is_file() else ""
    except OSError:
        return ""


def _as_spelled(url: str) -> str | None:
    address = re.fullmatch(r"\w[\w+]*://(?:[^/]*@)?([^/:@]+)(?::\d*)?/(.+)", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:@]+):(?!//)(.+)", url
    )
    if not address:
        return None
    path = re.split("[?#]", address[2])[0].strip("/").removesuffix(".git")
    return f"{address[1]}/{path}".lower()


def _expanded(url: str, config: str) -> str:
    """A short name such as gh:acme/site, by the longest `insteadOf` that fits."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    users = map(read_settings, (folder / "git/config", Path.home() / ".gitconfig"))
    rules = _settings("\n".join((*users, config)), "url", "insteadOf")
    fitting = {short: full for full, short in rules if url.startswith(short)}
    short = max(fitting, key=len, default="")
    return fitting.get(short, "") + url.removeprefix(short)


def _settings(config: str, section: str, key: str) -> Iterator[tuple[str, str]]:
    """Each value of a key, after the name of its subsection."""
    for part in re.split(r"(?m)^[ \t]*\[", config):
        if name := re.match(f'{section} "(.+)"', part):
            values = re.findall(rf'(?mi)^[ \t]*{key}[ \t]*=[ \t]*"?([^\s"]+)', part)
            yield from ((name[1], value) for value in values)


def _behind_alias(alias: str) -> str:
    """A real host's name stays, where SSH is only told the way to it."""
    applies = False
    for keyword, words in _ssh_settings(Path.home() / ".ssh/config", _MOST_INCLUDES):
        if keyword in {"host", "match"}:
            applies = keyword == "host" and any(_fits(alias, word.lower()) for word in words)
        elif keyword == "hostname" and applies and words:
            host = words[0].lower().replace("%h", alias)
            is_public = host in _MAIN_HOSTS or host in _MAIN_HOSTS.values()
            return host if is_public or "." not in alias or host in alias else alias
    return alias


def _fits(alias: str, pattern: str) -> bool:
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", "."), alias))


def _ssh_settings(file: Path, depth: int) -> Iterator[tuple[str, list[str]]]:
    for line in read_settings(file).splitlines():
        keyword, *words = re.findall(r'[^\s="]+', line) or [""]
        yield keyword.lower(), words
        for word in words if depth and keyword.lower() == "include" else ():
            place = Path.home() / ".ssh" / os.path.expanduser(word)
            for included in sorted(place.parent.glob(place.name)):
                yield from _ssh_settings(included, depth - 1)
