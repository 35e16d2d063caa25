"""How long the lists of a million check-ins take.

    python tests/benchmarks/check_ins.py SCRATCH [PEOPLE]

The check-ins are spread over a year and over PEOPLE (5,000), and one in a hundred has a reason. A tenth as
many people again are only on the roster. Each figure is processor time, with SQLite's cache emptied first.
"""

import sys
import time
from contextlib import closing
from pathlib import Path

from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.database import Database
from workstation.storage.people import roster, subjects
from workstation.workflows.check_ins import days, lists, recording, retention
from workstation.workflows.check_ins.exporting import export_list
from workstation.workflows.desk import Desk

CHECK_INS = 1_000_000
PASSPHRASE = "simulated"
YEAR = days.Period(days.today() - (retention.USUAL_DAYS - 1) * days.ONE_DAY, days.today())
PERIODS = {
    "day": days.Period.of(YEAR.last),
    "month": days.Period(YEAR.last - 30 * days.ONE_DAY, YEAR.last),
    "year": YEAR,
}
SEARCHES = {"no search": "", "one person": "000123", "some": "person 12", "all": "person", "nobody": "zz"}


def fill(desk, people):
    start_ms, end_ms = YEAR.span
    names = {f"{number:06}": f"Person {number}" for number in range(people + people // 10)}
    with desk.database.writing() as connection:
        connection.execute("PRAGMA cache_size = -300000")
        roster.add(connection, names)
        for subject_id in list(names)[:people]:
            subjects.ensure(connection, subject_id)
        connection.execute(
            """INSERT INTO samples (subject_key, file_name, labels, finder)
            SELECT key, '', '{}', 'auto' FROM subjects"""
        )
        connection.execute("INSERT INTO attendees SELECT key, key, record_id FROM subjects")
        connection.execute(
            """WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT ?)
            INSERT INTO check_ins (attendee_key, at_ms, is_arrival, how, operator)
            SELECT 1 + n * 7919 % ?, ? + n * ?, n % 211 > 0,
                iif(n % 211 = 0, 'refused', iif(n % 211 = 1, 'admitted', 'match')), 'Operator'
            FROM numbers""",
            (CHECK_INS, people, start_ms, (end_ms - start_ms) // CHECK_INS),
        )
        connection.execute(
            """INSERT INTO check_in_reasons (check_in_key, reason)
            SELECT key, 'A reason' FROM check_ins WHERE how != 'match'"""
        )


def milliseconds(desk, work, *given):
    with desk.database.reading() as connection:
        connection.execute("PRAGMA shrink_memory")
    started_s = time.process_time()
    work(desk, *given)
    return f"{1000 * (time.process_time() - started_s):.0f}"


def database(scratch, people):
    """Made when first asked for, each day."""
    path = scratch / f"check_ins_{people}_{YEAR.last}.db"
    if not path.exists():
        with closing(Desk.create(path, PASSPHRASE, Parameters())) as desk:
            fill(desk, people)
    with closing(Database(path, PASSPHRASE)) as opened, opened.writing() as connection:
        # The samples have no pictures, so the window must not try to rebuild them.
        connection.execute("UPDATE samples SET version = ?1 WHERE version != ?1", (TEMPLATE_VERSION,))
    return path


def main(scratch, people):
    with closing(Desk.open(database(scratch, people), PASSPHRASE, Parameters())) as desk:
        print("ms", "search", *lists.KINDS, "counts", sep="\t")
        for title, period in PERIODS.items():
            for whom, search in SEARCHES.items():
                rows = [
                    milliseconds(desk, lists.lines, lists.Selection(it, period, search)) for it in lists.KINDS
                ]
                print(title, whom, *rows, milliseconds(desk, lists.overview, period, search), sep="\t")
        print("check-in", milliseconds(desk, recording.check_in, 1, "match"), sep="\t")
        day = lists.Selection("arrivals", PERIODS["day"])
        print("export of a day", milliseconds(desk, export_list, day, scratch / "day.xlsx"), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5000)
