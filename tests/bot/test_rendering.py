"""Whatever is stored or typed, the result is within Telegram's rules."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot import buttons
from bot.overview.buttons import Pause, Practice, Window
from bot.review.buttons import (
    Judge,
    JudgeBatch,
    MarkOld,
    Note,
    Open,
    Show,
    StartReview,
    Tune,
    Unnote,
)
from bot.routes import TAPS
from bot.screens import markdown
from bot.screens.screen import length, screen
from bot.skills.buttons import Apply, Explain, Preview, Rank, Revert
from cli.demo.fake_telegram import markup
from core.entries import queries
from core.review import answers
from tests.support.entries import add
from tests.support.files import write_skill

PIECES = ["**", "*", "`", "```\n", "~~", "\n", "\n\n", "> ", "- ", "1. ", "# ", "[a](b)", "<b>"]
awkward = st.lists(st.sampled_from([*PIECES, "&amp;", "🚀", "<", "word", " ", "<http://a>"]))
ids, counts = st.integers(1, 10**15 - 1), st.integers(0, 10**9 - 1)
any_button = st.one_of(
    st.builds(Judge, entry=ids, revision=counts, round=st.none() | ids),
    st.builds(Judge, entry=ids, revision=counts, round=st.none(), reply=ids),
    st.builds(JudgeBatch, entry=ids, revision=counts, round=ids),
    st.builds(Unnote, entry=ids, round=ids, note=ids, on_card=st.booleans()),
    st.builds(Show, entry=ids, round=st.none() | ids),
    st.builds(Tune, entry=ids, days=st.none() | st.integers(0, 3650)),
    st.builds(MarkOld, offered=st.integers(0, 10**13 - 1), undo=st.booleans()),
    st.builds(Rank, page=counts, half_life_days=st.none() | st.floats(0, 36_500)),
    st.builds(Explain, artifact=ids, page=st.none() | counts),
    st.builds(Apply, seal=st.from_regex(r"[0-9a-f]{12}", fullmatch=True)),
)


def visible(html):
    return markup.visible_text(markup.parse(html))


@given(any_button)
@example(Judge(entry=10**15 - 1, revision=10**9 - 1, round=10**15 - 1, choice="not_high_stakes"))
def test_a_button_fits_64_bytes_and_comes_back_whole(button):
    assert len(button.encode().encode()) <= 64
    assert buttons.decode(button.encode()) == button


@given(st.sampled_from([kind.tag for kind in TAPS]), st.lists(st.text("019-.anef²\0", max_size=20)))
def test_any_other_data_is_a_button_with_a_handler_or_nothing(tag, fields):
    button = buttons.decode(":".join([tag, *fields[:4]]))
    assert button is None or type(button) in TAPS


@pytest.mark.parametrize(
    ("data", "meaning"),
    [
        ("judge:4:2:9:week", Judge(entry=4, revision=2, round=9, choice="week")),
        ("show:4::more", Show(entry=4, round=None, view="more")),
        ("open:4", Open(entry=4)),
        ("note:4:9", Note(entry=4, round=9)),
        ("tune:4:post:", Tune(entry=4, surface="post")),
        ("review", StartReview()),
        ("old:17:True", MarkOld(offered=17, undo=True)),
        ("practice:neutral", Practice(outcome="neutral")),
        ("pause:7", Pause(days=7)),
        ("window:post:3", Window(surface="post", days=3)),
        ("rank:1:True:45.0", Rank(page=1, by_capability=True, half_life_days=45)),
        ("explain:3:0", Explain(artifact=3, page=0)),
        ("preview", Preview()),
        ("apply:0123456789ab", Apply(seal="0123456789ab")),
        ("revert:0123456789ab", Revert(seal="0123456789ab")),
    ],
)
def test_buttons_already_sent_keep_their_meaning(data, meaning):
    assert buttons.decode(data) == meaning


@pytest.mark.parametrize(
    ("source", "html"),
    [
        (
            "# Hi\n**a** *b* ~~c~~ `<d>`",
            "<b>Hi</b>\n\n<b>a</b> <i>b</i> <s>c</s> <code>&lt;d&gt;</code>",
        ),
        ("- a\n  - b\n\nDone", "• a\n  • b\n\nDone"),
        ("12*100*3 = *3600*", "12*100*3 = <i>3600</i>"),
        ("a|b\n-|-\n1|2\n\nEnd", "<b>a</b> · <b>b</b>\n1 · 2\n\nEnd"),
        ("- " * 12 + "a\n\nPrice: 9", "- " * 12 + "a\n\nPrice: 9"),
        (r"__init__.py on \\server\docs\_new\*.csv", r"__init__.py on \\server\docs\_new\*.csv"),
        ("[a_b](https://a_b.example/x_y%20z)", "a_b (https://a_b.example/x_y%20z)"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("[pay here](https://example.com)", "pay here (https://example.com)"),
        ("Vec<T> &amp; </b>", "Vec&lt;T&gt; &amp;amp; &lt;/b&gt;"),
        ("Best,\nSam\n---", "Best,\nSam\n\n———"),
    ],
)
def test_markdown_becomes_telegrams_tags(source, html):
    assert markdown.render(source, 200) == html


@settings(max_examples=300)
@given(awkward, st.integers(1, 30), st.integers(1, 400))
def test_markdown_is_well_formed_and_within_its_limit(pieces, times, limit):
    html = markdown.render("".join(pieces) * times, limit)
    assert length(visible(html)) <= limit
    assert html.count("</") <= 100


@given(
    st.lists(
        st.sampled_from([*PIECES, "Hi", "word", " ", "é", "&amp;", "!", "===", "_", "\\"]),
        max_size=8,
    )
)
def test_the_short_cut_for_plain_prose_gives_what_the_parser_does(pieces):
    text = "Hi" + "".join(pieces)
    assert markdown.render(text, 400) == markdown.render(f"\n{text}", 400)


@pytest.mark.parametrize("mark", ["*", "_", "~", "[", "> ", "- ", "[*"])
def test_markup_nested_without_end_is_shown_as_typed(mark):
    assert "Sale" in markdown.render(mark * 700 + "Sale" + mark * 700, 3000)


def test_a_paragraph_without_room_is_left_out_whole():
    assert screen("<b>a</b>", "🚀" * 2048, "z").html == "<b>a</b>\n\nz"


@pytest.mark.parametrize("filler", ["🚀", "<&>", "**a** `b` ", "\0\ud83d\u202e", "- [a](b)\n"])
def test_every_screen_holds_the_worst_that_can_be_stored(app, phone, project, filler):
    text, names = filler * 9000, [f"{n}<&>" + "🚀" * 60 for n in range(7)]
    (project / ".codex").mkdir()
    for name in names:
        write_skill(project, name)
    critic = {"verdict": "SHIP_WITH_FIXES", "reason": text}
    fields = {"summary": "x" + text, "request": text, "critic_verdict": critic, "skills": names}
    for outcome in (None, "positive", "positive"):
        entry = add(app, text + "end", project=project, outcome=outcome, **fields)
    for number in range(13):
        answers.note(app, 1, text, "r" * 300, f"note {number}")

    card = phone.start_bot().last
    assert "Predicted" in card.text
    phone.press(card, "more", "full text", "positive")
    for command in ("/pending", "/find x", "/explain 1", "/rank", f"/explain {names[0]}"):
        assert "went wrong" not in phone.ask(command).text
    preview = phone.ask("/reconcile")
    assert preview.text.count("Promote") == 6
    assert phone.press(preview, "apply").text.count("Applied") == 6
    assert queries.look_up(app, entry.id).output
