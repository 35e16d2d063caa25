from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.workflows.check_ins import days
from workstation.workflows.check_ins.days import Period, read_day
from workstation.workflows.errors import RefusedError

HOUR_MS = 3_600_000


@pytest.mark.parametrize(
    ("day", "spellings"),
    [
        ("2026-06-10", "today| Today |wed|10 June"),
        ("2026-06-09", "yesterday|Tuesday|1 day ago|Tue, 9 Jun 2026"),
        ("2026-06-03", "last wednesday|2026-6-3|2026/06/03|20260603|2026年6月3日"),
        ("2026-06-03", "3 June 2026|June 3rd, 2026|the 3rd of june|03-Jun-26|3jun2026|Jun 3"),
        ("2026-03-25", "25.3.2026|3/25/2026|25/03/2026|3/25/26|25/3"),
        ("2026-04-04", "4/4/2026"),
        ("2025-12-31", "31 Dec"),
    ],
)
def test_dates_as_people_spell_them(clock, day, spellings):
    assert {it: str(read_day(it)) for it in spellings.split("|")} == dict.fromkeys(spellings.split("|"), day)


@pytest.mark.parametrize("typed", ["03/04/2026", "3.4.2026", "3/4", "25-03-26"])
def test_a_date_with_two_readings_is_refused(clock, typed):
    with pytest.raises(RefusedError, match="could be"):
        read_day(typed)


@pytest.mark.parametrize(
    "typed",
    ["", "2026-02-30", "2026-13-01", "Mon 9 Jun 2026", "ju 3", "0001-01-01", "9999-12-31", "9" * 5000],
)
def test_what_is_no_date_is_refused(clock, typed):
    with pytest.raises(RefusedError, match="not a date"):
        read_day(typed)


@given(st.dates(days.FIRST_DAY, days.LAST_DAY), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%F"]))
def test_a_date_is_read_rightly_or_not_at_all(day, layout):
    try:
        assert read_day(f"{day:{layout}}") == day
    except RefusedError as error:
        assert "/" in layout and day.day <= 12 and str(day) in str(error)


@given(st.text("0123456789 -./jan²٣"))
def test_any_text_is_a_day_with_a_span_or_is_refused(typed):
    with suppress(RefusedError):
        start_ms, end_ms = Period.of(read_day(typed)).span
        assert start_ms < end_ms


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", date(2026, 3, 29), 23),
        ("Europe/Berlin", date(2026, 10, 25), 25),
        ("America/Havana", date(2026, 3, 8), 23),  # it has no midnight
        ("America/Havana", date(2026, 11, 1), 25),  # it has two
        ("America/Santiago", date(2026, 4, 4), 25),
        ("Pacific/Kiritimati", date(2026, 1, 1), 24),
    ],
)
def test_a_day_lasts_while_the_local_clock_shows_it(clock, zone, day, hours):
    clock("2026-06-10 12:00", zone)
    start_ms, end_ms = Period.of(day).span
    assert end_ms - start_ms == hours * HOUR_MS
    on_clock = [days.local_moment(it).date() for it in (start_ms - 1, start_ms, end_ms - 1, end_ms)]
    assert on_clock == [day - days.ONE_DAY, day, day, day + days.ONE_DAY]
