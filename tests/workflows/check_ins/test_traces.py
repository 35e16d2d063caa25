import random
import re
from collections import Counter

import pytest

from tests.workflows.subjects.test_erasure import plain_pages
from workstation.storage.check_ins import attendees, entries
from workstation.storage.check_ins.records import Entry, Person, milliseconds
from workstation.storage.people import roster, subjects
from workstation.workflows.check_ins import days, retention
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.subject_editing import edit_field

pytestmark = pytest.mark.slow


def numbers_in(desk):
    desk.database.empty_wal()
    return Counter(
        map(int, re.findall(rb"(?:id|Name |name |Reason )(\d{8})", plain_pages(desk.database.path)))
    )


def test_no_page_keeps_an_id_a_name_or_a_reason_from_before_the_enrollment(desk, clock):
    numbers = random.Random(1).sample(range(10**7, 10**8), 1500)
    with desk.database.writing() as connection:
        for number in numbers:
            key = attendees.ensure(connection, Person(f"id{number}", f"Name {number}", None))
            entries.add(
                connection, key, Entry(milliseconds(days.now()), "admitted", "Kim", f"Reason {number}")
            )
    # Four in the row, one in its index and one in the reason. Few have a stale copy besides.
    doubled = [number for number, count in numbers_in(desk).items() if count > 6][:6]
    assert len(doubled) > 2
    for place, number in enumerate(doubled):
        with desk.database.writing() as connection:
            roster.add(connection, {f"id{number}": f"Name {number}"})
            key = None if place == len(doubled) - 1 else subjects.ensure(connection, f"id{number}")
        if key is None:
            erase_unenrolled(desk, f"id{number}")
        else:
            edit_field(desk, key, "id", "another")
            erase(desk, key)
        if place == 0:
            assert number not in numbers_in(desk)
    assert set(numbers_in(desk)) == set(numbers) - set(doubled)

    clock("2028-01-01 12:00")
    retention.delete_expired(desk)
    assert not numbers_in(desk)
