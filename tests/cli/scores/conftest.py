import pytest

from tests.support.files import write_skill


@pytest.fixture(autouse=True)
def skill(project):
    (project / ".codex").mkdir()
    return write_skill(project, "deploy")


@pytest.fixture
def check(outcome):
    def check(*commands):
        for command in commands:
            outcome("verify", "--skill", "deploy", "--", command)

    return check


@pytest.fixture
def label(outcome):
    def label(*answers):
        for answer in answers:
            long_ago = ("--at", "2020-01-01")
            entry = outcome("add", "Quote", "--skill", "deploy", *long_ago, "--json").json
            outcome("label", entry["id"], answer)

    return label
