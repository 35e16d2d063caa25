"""Processor time of the table of 100,000 subjects with three fields, in every order.

python tests/benchmarks/subject_table.py SCRATCH
"""

import random
import sys
import time
from pathlib import Path

from workstation.storage.people import subjects
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.directory import FIRST_ROWS, Directory, Order
from workstation.workflows.subjects.roster import look_up, read_roster, store_roster

COUNT = 100_000


def timed(job, *given):
    began = time.process_time()
    result = job(*given)
    return result, round(1000 * (time.process_time() - began))


def filled(path):
    desk = Desk.create(path, "simulated")
    pick = random.Random(1).randint
    lines = ["id,name,Born,Seat,Group"]
    with desk.database.writing() as connection:
        for number in range(COUNT):
            subjects.ensure(connection, f"p-{number}")
            born = f"{pick(1, 28)}/{pick(1, 12)}/{pick(1950, 2005)}"
            lines.append(f"p-{number},Name {pick(0, COUNT)},{born},B{pick(1, 999)},Group {pick(1, 30)}")
    path.with_suffix(".csv").write_text("\n".join(lines))
    roster, reading_ms = timed(read_roster, path.with_suffix(".csv"))
    print(f"roster: read {reading_ms} ms, stored {timed(store_roster, desk, roster)[1]} ms")
    return desk


def first_rows(desk, text, order):
    (directory := Directory(desk, text, order)).entries(0, FIRST_ROWS)
    return directory


if __name__ == "__main__":
    path = Path(sys.argv[1]) / "subject-table.db"
    desk = Desk.open(path, "simulated") if path.exists() else filled(path)
    orders = [Order(by, down) for by in ("id", "name", "samples", "last_visit") for down in (False, True)]
    for order in [*orders, Order("field", False, "Born"), Order("field", True, "Seat")]:
        directory, first_ms = timed(first_rows, desk, "", order)
        jumps_ms = [timed(directory.entries, offset, 50)[1] for offset in (COUNT - 50, COUNT // 2)]
        searches_ms = [timed(first_rows, desk, text, order)[1] for text in ("p-4321", "p")]
        print(f"{order}: first rows {first_ms}, two jumps {jumps_ms}, narrow and wide search {searches_ms}")
    print("suggestions for a text that nobody has:", timed(look_up, desk, "nobody")[1])
