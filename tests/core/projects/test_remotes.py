import pytest

from core.projects.identity import project_at
from tests.support.files import make_clone, put
from tests.support.workshop import Workshop

SSH = """
Include more/*
Host github-work github.com-home
    HostName github.com
Host git.example.com
    HostName 10.0.0.5
"""


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("git@example.com:Acme/site.git", "example.com/acme/site"),
        ("https://user:hunter2@example.com/acme/site", "example.com/acme/site"),
        ("ssh://git@example.com:22/acme/site.git/", "example.com/acme/site"),
        ("git@github-work:acme/site", "github.com/acme/site"),
        ("git@github.com-home:acme/site", "github.com/acme/site"),
        ("lab:acme/site", "gitlab.com/acme/site"),
        ("ssh://git@ssh.github.com:443/acme/site", "github.com/acme/site"),
        ("gh:acme/site", "github.com/acme/site"),
        ("https://github.com/acme/site", "github.com/acme/site"),
        ("git@git.example.com:acme/site", "git.example.com/acme/site"),
        ("git@ssh.dev.azure.com:v3/acme/web/site", "dev.azure.com/acme/web/_git/site"),
        ("https://acme@dev.azure.com/acme/web/_git/site", "dev.azure.com/acme/web/_git/site"),
        ("https://acme.visualstudio.com/web/_git/site", "dev.azure.com/acme/web/_git/site"),
        ("/srv/site.git", None),
    ],
)
def test_every_spelling_of_a_remote_is_one_name_without_credentials(home, project, url, name):
    put(home.user, ".ssh/config", SSH)
    put(home.user, ".ssh/more/lab", 'host=lab\nhostname="altssh.gitlab.com"\n')
    short = '[url "git@github-work:"]\ninsteadOf = gh:\n'
    mirror = '[url "https://mirror.example.com/"]\ninsteadOf = https://github.com/\n'
    put(home.user, ".gitconfig", short + mirror)
    assert project_at(make_clone(project, url)).remote == name


def test_a_project_that_an_alias_had_split_becomes_one(me, home, tmp_path):
    other = Workshop(me.app, make_clone(tmp_path / "second", "https://github.com/acme/site"))
    make_clone(me.root, "git@github-work:acme/site")
    for clone in (me, other):
        clone.write("deploy")
        clone.label("deploy", "positive")
    put(home.user, ".ssh/config", SSH)
    assert me.score("deploy").current.helped == 2
