"""Times the first page of the audit log under every combination of filters, with a million entries.

    .venv/bin/python tests/benchmarks/audit_log.py SCRATCH

Each is read on a fresh page cache of SQLite, and timed in processor time.
"""

import sys
import time
from contextlib import closing
from datetime import date
from itertools import product
from pathlib import Path

from workstation.storage.database import Database
from workstation.workflows.audit_log import reading, wording
from workstation.workflows.audit_log.reading import LogFilter
from workstation.workflows.desk import Desk

PASSPHRASE = "simulated"
ENTRIES = 1_000_000
SUBJECTS = 100_000
DAYS = [
    (None, None),
    (date(2024, 1, 1), date(2024, 1, 1)),  # the oldest
    (date(2024, 2, 1), date(2025, 10, 1)),
    (date(2020, 1, 1), date(2020, 1, 2)),  # none
]
PEOPLE = ["", "id1", "id777", "Name 54321", "nobody"]  # id1 has every twentieth entry
OPERATORS = [None, "operator 1", "once", "nobody"]
KINDS = [(), ("search",), ("edit",), ("restore",), ("verify", "enroll")]


def fill(path):
    numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)"
    with closing(Database.create(path, PASSPHRASE)) as database, database.writing() as connection:
        connection.execute("PRAGMA cache_size = -600000")
        connection.execute(
            f"""{numbers} INSERT INTO subjects (id, folded_id, name, folded_name)
            SELECT 'id' || n, 'id' || n, 'Name ' || n, 'name ' || n FROM numbers""",
            (SUBJECTS,),
        )
        connection.execute(
            f"""{numbers} INSERT INTO audit (at, operator, action, outcome, record_id)
            SELECT strftime('%Y-%m-%dT%H:%M:%SZ', '2024-01-01', n || ' minutes'),
                iif(n = 5, 'once', 'operator ' || (n / 480 % 6)),
                iif(n % 997 = 0, 'edit', iif(n % 10 = 1, 'enroll', iif(n % 3, 'search', 'verify'))), '',
                (SELECT record_id FROM subjects WHERE key = iif(n % 20, n * 7919 % {SUBJECTS} + 1, 1))
            FROM numbers""",
            (ENTRIES,),
        )


def seconds_for(desk, work):
    with desk.database.reading() as connection:
        connection.execute("PRAGMA shrink_memory")
    start_s = time.process_time()
    work()
    return time.process_time() - start_s


def database(scratch):
    """Made when first asked for."""
    if not (path := scratch / "audit_log.db").exists():
        fill(path)
    return path


def main(scratch):
    path = database(scratch)
    with closing(Desk.open(path, PASSPHRASE)) as desk:
        timed = []
        for days, person, operator, kinds in product(DAYS, PEOPLE, OPERATORS, KINDS):
            wanted = LogFilter(*days, person, is_name_enough=True, operator=operator, kinds=kinds)
            spent_s = seconds_for(desk, lambda it=wanted: list(wording.rows(reading.newest_first(desk, it))))
            timed.append((spent_s, wanted))
        print(f"unfiltered: {timed[0][0]:.3f} s")
        print(f"the list of operators: {seconds_for(desk, lambda: reading.operators(desk)):.3f} s")
    timed.sort(key=lambda it: it[0])
    print(f"{len(timed)} filters: median {timed[len(timed) // 2][0]:.3f} s")
    print(f"slowest: {timed[-1][0]:.3f} s, {timed[-1][1]}")
    print(f"file: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
