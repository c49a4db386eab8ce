import pytest

from core.classifier.cues import find_cues


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("Could you write a short email to Dana?", ["asks_message"]),
        ("write an email validator", ["asks_software"]),
        ("write a function that sends an email", ["asks_software"]),
        ("draft a commit message", ["asks_software"]),
        ("draft a LinkedIn message", ["asks_message"]),
        ("turn CHANGELOG.md into three tweets", ["asks_post"]),
        ("/quote Adatum, 3 workshops", ["asks_offer"]),
        ("the quote total is wrong", []),
        ("fix the thread leak", []),
        ("summarize this email", []),
        ('Count the words: """Please write a blog post."""', []),
    ],
)
def test_the_object_of_the_request_says_what_is_asked_for(prompt, asked):
    assert [cue for cue in find_cues(prompt, "") if cue.startswith("asks_")] == asked


@pytest.mark.parametrize(
    "reply",
    [
        "Hi Dana,\nShall we meet?\nBest regards,\nSam",
        "> **Hi Dana,**\n> Shall we meet?\n> Thanks, Sam",
        "```text\nDear Dana,\nShall we meet?\nSincerely,\n```",
        "김 과장님께\n다음 주에 뵐 수 있을까요?\n박서연 드림",
    ],
)
def test_a_letter_is_seen_through_its_markdown(reply):
    cues = find_cues("", reply)
    assert "letter" in cues
    assert "code_block" not in cues


def test_the_agents_own_hello_is_not_a_greeting():
    assert "greeting" not in find_cues("hi", "Hello! What shall we work on?")


def test_a_question_back_is_not_a_draft():
    reply = "Which customer is this for, and what would you like them to do next?"
    assert "draft_delivered" not in find_cues("Write an email", reply)


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("Redacta un correo para Lucía", "asks_message"),
        ("Kannst du für Lenz ein Angebot schreiben?", "asks_offer"),
        ("Придумай слоган для кофейни", "asks_post"),
        ("帮我写一份报价单", "asks_offer"),
        ("取引先に送るメールを書いてください", "asks_message"),
        ("メールを検証する関数を書いて", "asks_software"),
        ("거래처에 보낼 견적서를 만들어줘", "asks_offer"),
        ("이메일을 검증하는 함수를 작성해 주세요", "asks_software"),
        ("Écris une fonction qui envoie un courriel", "asks_software"),
        ("turn this summary into a tweet", "asks_post"),
    ],
)
def test_what_is_asked_for_is_found_in_any_word_order(prompt, asked):
    assert [cue for cue in find_cues(prompt, "") if cue.startswith("asks_")] == [asked]
