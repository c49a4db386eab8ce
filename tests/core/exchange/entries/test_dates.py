from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.exchange.entries.dates import parse_time, settle_day_first
from core.exchange.entries.rows import BadValueError

BERLIN = ZoneInfo("Europe/Berlin")
DAYS = st.dates(date(2000, 1, 2), date(2099, 12, 30))


def parse(text, day_first=None, zone=BERLIN):
    return parse_time(text, zone=zone, day_first=day_first).astimezone(UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-25T13:30:00Z",
        "2026-01-25T19:00:00+0530",
        "2026-01-25 13:30:00+00",
        "2026-01-25 13:30 UTC",
        "2026-01-25 14:30",
        "2026-01-25 14:30 CET",
        "2026/1/25 14:30:00",
        "20260125T133000Z",
        "25.01.2026, 14:30",
        "1/25/26 2:30\u202fPM",
        "25-Jan-26 14:30",
        "January 25th, 2026 at 2:30 pm",
        "Sun, 25 Jan 2026 08:30:00 -0500",
        "Sun Jan 25 13:30:00 UTC 2026",
        "Sun Jan 25 2026 15:30:00 GMT+0200 (Eastern European Standard Time)",
        "25 Jan 2026 15:30 UTC+2",
        "2026-01-25 08:30 EST-5",
        "1769347800",
        "1769347800000",
    ],
)
def test_spellings_of_one_moment_agree(text):
    assert parse(text).isoformat() == "2026-01-25T13:30:00+00:00"


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("01/02/2026", "--dates day-first"),
        ("1.2.26 09:00", "--dates day-first"),
        ("46113", "format the column as dates"),
        ("1970-01-01", "correct the year"),
        ("9999-12-31", "correct the year"),
    ],
)
def test_a_doubtful_date_is_quoted_with_its_fix(text, fix):
    with pytest.raises(BadValueError, match=fix) as refusal:
        parse(text)
    assert text in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    ["May 5", "May 2026", "2026-05", "2026", "14:30", "Monday", "26-01-02", "2026-02-30", "25/01"],
)
def test_a_missing_or_impossible_part_is_not_filled_in(text):
    with pytest.raises(BadValueError, match="not a full date"):
        parse(text, day_first=True)


def test_a_date_that_contradicts_the_given_order_is_not_swapped():
    with pytest.raises(BadValueError, match="not a month-first date"):
        parse("25/01/2026", day_first=False)


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        (["01/02/2026", "25/01/2026 09:00"], True),
        (["01/02/2026", "1/25/26"], False),
        (["01/02/2026", "2026-01-25", "99/01/2026"], None),
        (["25/01/2026", "01/25/2026"], None),
    ],
)
def test_only_dates_that_agree_settle_the_order(texts, order):
    assert settle_day_first(texts) is order


@given(DAYS, st.booleans(), st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]))
def test_the_order_never_changes_a_clear_date(day, day_first, spelling):
    assert parse(day.strftime(spelling), day_first, UTC).date() == day


@given(DAYS, st.booleans(), st.sampled_from("/.-"))
def test_a_numeric_date_is_read_rightly_or_refused(day, day_first, separator):
    text = day.strftime(separator.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"]))
    assert parse(text, day_first, UTC).date() == day
    if day.day > 12 or day.day == day.month:
        assert parse(text, None, UTC).date() == day
    else:
        with pytest.raises(BadValueError, match="ambiguous"):
            parse(text)


@given(DAYS, st.times(), st.integers(-12 * 60, 14 * 60))
def test_a_written_offset_beats_the_zone(day, clock, minutes):
    moment = datetime.combine(day, clock, timezone(timedelta(minutes=minutes)))
    assert parse(moment.isoformat()) == moment
    assert parse(f"{moment:%d %b %Y %H:%M:%S.%f %z}") == moment


PIECES = ["2026", "01", "25", "9" * 30, "May", "Mon", "pm", "UTC", "EST", "nan", *"-/.:+, TZ²"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_a_utc_time_in_range_or_a_clear_refusal(text):
    try:
        moment = parse(text)
    except BadValueError:
        return
    assert 1999 <= moment.year < 2100


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("May 11, 2026 2:30 PM (UTC)", "14:30"),
        ("May 11, 2026 2:30 PM (GMT+2)", "12:30"),
        ("May 11, 2026 2:30pm (gmt−04:00)", "18:30"),
        ("2026/05/11 2:30:00 PM GMT+5:30", "09:00"),
        ("2026-05-11 14:30 (UTC+01:00) Amsterdam, Berlin", "13:30"),
        ("2026-05-11 14:30 (America/New_York)", "18:30"),
        ("2026-05-11T14:30:00+02:00[Europe/Paris]", "12:30"),
        ("2026-05-11 14:30 [CEST]", "12:30"),
        ("2026-05-11 (UTC)", "00:00"),
        ("11 May 2026 (GMT-04:00)", "04:00"),
        ("11 May 2026 UTC", "00:00"),
    ],
)
def test_a_zone_in_brackets_is_honoured(text, in_utc):
    assert f"{parse(text):%F %R}" == f"2026-05-11 {in_utc}"


@pytest.mark.parametrize(
    "zone", ["(PST)", "(Pacific Time)", "(local)", "UTC (GMT+2)", "(Mars/Olympus)", "(GMT+25)"]
)
@pytest.mark.parametrize("day", ["May 11, 2026 2:30 PM", "May 11, 2026"])
def test_a_zone_that_is_unclear_is_refused(day, zone):
    with pytest.raises(BadValueError, match="unclear time zone"):
        parse(f"{day} {zone}")


@pytest.mark.parametrize("text", ["May 11, 2026 PST", "2026-01-25 14:30 CST"])
def test_another_zones_abbreviation_is_not_dropped(text):
    with pytest.raises(BadValueError):
        parse(text)
