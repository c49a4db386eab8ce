import pytest

from core.skills.texts import minor_edit_of


def files(*pairs):
    return {pair[0]: pair[1:].encode() for pair in pairs}


@pytest.mark.parametrize(
    ("history", "new", "joins"),
    [
        ([files("SBe formal.")], files("S\ufeffBe\r\n\tformal.\u00a0"), 0),
        ([files("SBe formal.")], files("SBe informal."), None),
        ([files("Sa")], files("Sa", "Rx"), 0),
        ([files("Sa", "Rx")], files("Sa"), None),
        ([files("Sa"), files("Sa", "Rx")], files("Sa", "Ry"), None),
        ([files("Sa"), files("Sb", "Rx")], files("Sa", "Rx"), 0),
        ([files("Sa"), files("Sb")], files("Sa "), 0),
        ([files("Sa", "B\0 1")], files("Sa", "B\0  1"), None),
    ],
)
def test_only_white_space_and_added_files_are_minor(history, new, joins):
    """Each file is written as a letter for its name, and then its content."""
    assert minor_edit_of(new, history[-1], reversed(list(enumerate(history)))) == joins
