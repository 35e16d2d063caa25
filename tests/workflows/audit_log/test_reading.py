import random
import time
from datetime import date, datetime
from typing import get_args

import pytest

from workstation.storage.audit import AuditAction, AuditOutcome
from workstation.storage.people import roster, subjects
from workstation.workflows import audit
from workstation.workflows.audit import Change
from workstation.workflows.audit_log import reading, wording
from workstation.workflows.audit_log.reading import LogFilter
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.check_ins.recording import admit
from workstation.workflows.errors import RefusedError
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.record_merging import merge_subjects
from workstation.workflows.subjects.subject_editing import edit_subject

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def berlin(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def people(desk, *ids):
    with desk.database.writing() as connection:
        keys = [subjects.ensure(connection, it) for it in ids]
        for key in keys:
            audit.record(desk, connection, "enroll", key)
    return keys


def log_at(desk, connection, at, *what):
    audit.record(desk, connection, *what)
    connection.execute("UPDATE audit SET at = ? WHERE key = last_insert_rowid()", (at,))


def enrollments_of(desk, person, **more):
    found = reading.oldest_first(desk, LogFilter(person=person, kinds=("enroll",), **more))
    return [it.subject.subject_id for it in found]


def test_every_filter_pages_through_what_a_plain_scan_finds(desk, berlin, monkeypatch):
    """The times are out of order and many are equal, as after a clock was set back."""
    monkeypatch.setattr(reading, "PAGE_ENTRIES", 7)
    monkeypatch.setattr(reading, "STREAMED_ENTRIES", 5)
    dice = random.Random(1)
    keys = people(desk, "a", "b", "c")
    with desk.database.writing() as connection:
        for _ in range(300):
            desk.operator = dice.choice(["Ann", "Bo"])
            at = f"2026-03-{dice.randint(27, 31)}T{dice.choice([0, 21, 22, 23]):02}:00:00Z"
            action = dice.choice(["search", "verify", "move"])
            log_at(desk, connection, at, action, dice.choice([*keys, None]), dice.choice([*keys, None]))
    everything = sorted(audit.entries(desk, limit=1000), key=lambda it: (it.at, it.key))

    def fits(entry, wanted):
        day = datetime.fromisoformat(entry.at).astimezone().date()
        return (
            (wanted.first_day or day) <= day <= (wanted.last_day or day)
            and wanted.person in ("", *(it.subject_id for it in (entry.subject, entry.other) if it))
            and wanted.operator in (None, entry.operator)
            and entry.action in (wanted.kinds or [entry.action])
        )

    sizes = set()
    for _ in range(80):
        wanted = LogFilter(
            first_day=dice.choice([None, date(2026, 3, 28), date(2026, 3, 29)]),
            last_day=dice.choice([None, date(2026, 3, 29), date(2026, 3, 30)]),
            person=dice.choice(["", "", "a", "b", "nobody"]),
            operator=dice.choice([None, None, "Ann", "Bo", "Cy"]),
            kinds=dice.choice([(), (), ("search",), ("verify", "move"), ("erase",)]),
        )
        expected = [it for it in everything if fits(it, wanted)]
        paged = reading.newest_first(desk, wanted)
        while paged and (more := reading.newest_first(desk, wanted, paged[-1])):
            paged += more
        assert paged == expected[::-1]
        assert list(reading.oldest_first(desk, wanted)) == expected
        sizes.add(len(expected))
    assert 0 in sizes and max(sizes) > 100


def test_a_person_is_found_under_a_former_id_and_through_a_merge(desk):
    kept, absorbed, _ = people(desk, "007", "0O7", "008")
    merge_subjects(desk, kept, absorbed)
    edit_subject(desk, kept, "B-7", "Zoë Adler", "")
    for typed in ("B-7", "b-7", "007", "0O7", " 007 "):
        assert enrollments_of(desk, typed) == ["007", "0O7"]
    assert enrollments_of(desk, "adler ZOË", is_name_enough=True) == ["007", "0O7"]
    assert enrollments_of(desk, "adler") == enrollments_of(desk, "00") == []


def test_ids_that_differ_in_letter_case_stay_apart(desk):
    people(desk, "ab", "AB")
    assert enrollments_of(desk, "AB") == ["AB"]
    assert enrollments_of(desk, "aB") == ["ab", "AB"]


def test_an_erased_person_is_found_by_the_record_id_alone(desk):
    key, _ = people(desk, "gone", "stays")
    erase(desk, key)
    shown = audit.entries(desk)[0].subject.record_id[:8]
    assert [it.action for it in reading.oldest_first(desk, LogFilter(person=shown))] == ["enroll", "erase"]
    assert enrollments_of(desk, "gone") == []


def test_someone_only_on_the_roster_is_named_until_they_are_erased(desk):
    def admitted(person):
        wanted = LogFilter(person=person, is_name_enough=True, kinds=("admit",))
        return [it[4] for it in wording.rows(reading.oldest_first(desk, wanted))]

    with desk.database.writing() as connection:
        roster.add(connection, {"a1": "Ida Moss", "b2": "Rex Vale"})
    for subject_id in ("a1", "b2"):
        admit(desk, subject_id, "Passport")
    assert admitted("A1") == admitted("moss") == ["a1 · Ida Moss"]
    [key] = people(desk, "a1")
    edit_subject(desk, key, "c3", "Ida Moss", "")
    assert admitted("c3") == ["a1 · Ida Moss"]
    erase(desk, key)
    erase_unenrolled(desk, "b2")
    assert admitted("") == ["Not enrolled; no longer kept"] * 2


def test_a_filter_that_makes_no_sense_is_refused(desk, monkeypatch):
    with pytest.raises(RefusedError, match="after the last"):
        reading.newest_first(desk, LogFilter(date(2026, 1, 2), date(2026, 1, 1)))
    monkeypatch.setattr(reading, "MOST_PEOPLE", 1)
    for key in people(desk, "1", "2"):
        edit_subject(desk, key, str(key), "Lee", "")
    with pytest.raises(RefusedError, match="Type more"):
        enrollments_of(desk, "lee", is_name_enough=True)


def test_every_code_has_its_words():
    assert set(wording.kind_titles()) == set(get_args(AuditAction))
    assert set(wording.outcome_titles()) == set(get_args(AuditOutcome))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (Change("name", "", "Ann"), "Name: none → “Ann”"),
        (Change("risk", 1e-3, 1e-5), "Risk: 1 in 1,000 → 1 in 100,000"),
        (Change("retention", 30, None), "Days kept: 30 → no limit"),
        (Change("risk", "low", "high", is_column=True), "risk: “low” → “high”"),
        (Change("account", "Bo", "Bo"), "Account: “Bo”"),
        (Change("alert", "x", "y").withheld(), "Alert: changed (text not kept)"),
    ],
)
def test_a_change_in_words(change, words):
    assert wording.changes_text([change]) == words
