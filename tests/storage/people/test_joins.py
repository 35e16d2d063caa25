from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.storage.database import Database
from workstation.storage.hands import samples
from workstation.storage.people import duplicates, joins, roster, subjects
from workstation.storage.records import Consent, Findings, NewSample

TABLES = (
    "subjects",
    "samples",
    "consents",
    "aliases",
    "roster",
    "different_pairs",
    "duplicate_flags",
    "joins",
)
FINDINGS = Findings(1, "ok", (), 1, "left", b"template", b"code")
COUNT = 5
places = st.integers(0, COUNT - 1)
pairs = st.lists(st.tuples(places, places).filter(lambda it: it[0] != it[1]), max_size=6)
texts = st.lists(st.text("ab\n", max_size=4), min_size=COUNT, max_size=COUNT)


@pytest.fixture(scope="module")
def database(empty_database, tmp_path_factory):
    with closing(
        Database(empty_database(tmp_path_factory.mktemp("joins") / "desk.db"), "secret")
    ) as database:
        yield database


def rows(connection):
    return {table: sorted(connection.execute(f"SELECT * FROM {table}")) for table in TABLES}


@given(names=texts, notes=texts, different=pairs, flagged=pairs, joined=pairs)
def test_undoing_any_joins_gives_back_every_row(database, names, notes, different, flagged, joined):
    with database.writing() as connection:
        connection.execute("DELETE FROM subjects")
        roster.add(connection, {"0": "Listed", "1": ""})
        keys = [subjects.ensure(connection, str(it)) for it in range(COUNT)]
        for number, key in enumerate(keys):
            subjects.set_details(connection, key, str(number), names[number], notes[number])
            samples.add(
                connection, NewSample(str(number), None, FINDINGS), Consent("yes", "operator", "2001")
            )
        for one, other in different:
            duplicates.mark_different(connection, keys[one], keys[other])
        for one, other in flagged:
            duplicates.flag(connection, keys[one], keys[other], one + 6.0)
        before, kept_keys = rows(connection), []
        for kept, absorbed in joined:
            if len(subjects.ids_by_key(connection, [keys[kept], keys[absorbed]])) == 2:
                joins.join(connection, keys[kept], keys[absorbed])
                kept_keys.append(keys[kept])
        for key in reversed(kept_keys):
            made = joins.latest(connection, key)
            joins.part(connection, made, made.absorbed.id, [])
        assert rows(connection) == before
