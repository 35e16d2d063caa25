"""Whatever two desks do, in whatever order, merging loses nobody and revives nobody."""

from contextlib import closing
from itertools import count

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from workstation.detection.records import Parameters
from workstation.storage import integrity
from workstation.storage.hands import samples
from workstation.storage.records import Findings, NewSample
from workstation.workflows.desk import Desk
from workstation.workflows.maintenance import merging
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.record_merging import merge_subjects

pytestmark = pytest.mark.slow

NO_FINDINGS = Findings(0, "failed", (), 0, None, None, None)
ACTS = ["enroll", "enroll", "add", "join", "erase", "merge", "merge"]
steps = st.lists(
    st.tuples(st.sampled_from(ACTS), st.integers(0, 1), st.integers(0, 2)), min_size=6, max_size=20
)
serial = count()


@pytest.fixture(scope="module")
def desks(empty_database, tmp_path_factory):
    paths = [empty_database(tmp_path_factory.mktemp("desk") / "desk.db") for _ in range(2)]
    one, other = (Desk.open(path, "secret", Parameters()) for path in paths)
    with closing(one), closing(other):
        yield one, other


def holdings(desk):
    """The file names of each subject's samples, which are PERSON/NUMBER."""
    return {it.key: {sample.file_name for sample in desk.samples(it.id)} for it in desk.subjects()}


def person_of(file_name):
    return file_name.partition("/")[0]


def store(desk, subject_id, person):
    name = f"{person}/{next(serial)}"
    with desk.database.writing() as connection:
        samples.add(
            connection, NewSample(subject_id, name.encode(), NO_FINDINGS, name), desk.consent_now("yes")
        )
    return name


def merge(desk, other):
    return merging.merge_open(desk, other.database, agrees=lambda _: True)


def play(desks, history):
    """Returns the samples ever stored, those erased, and the people whose records were joined."""
    stored, erased, joined = set(), set(), []
    for act, side, choice in history:
        desk, held = desks[side], holdings(desks[side])
        present = desk.subjects()
        chosen = present[choice % len(present)] if present else None
        if act == "merge":
            merge(desk, desks[1 - side])
        elif act == "enroll" and not desk.subject(str(choice)):  # so few ids that the desks clash
            stored.add(store(desk, str(choice), next(serial)))
        elif act == "add" and chosen:
            stored.add(store(desk, chosen.id, person_of(min(held[chosen.key]))))
        elif act == "join" and chosen and chosen != present[0]:
            merge_subjects(desk, chosen.key, present[0].key)
            joined.append(set(map(person_of, held[chosen.key] | held[present[0].key])))
        elif act == "erase" and chosen:
            erase(desk, chosen.key)
            erased |= held[chosen.key]
    return stored, erased, joined


def expected_subjects(stored, erased, joined):
    groups = [{it} for it in set(map(person_of, stored))]
    for people in joined:
        groups = [it for it in groups if not it & people] + [
            set().union(*(it for it in groups if it & people))
        ]
    subjects = [{name for name in stored if person_of(name) in people} for people in groups]
    return sorted(sorted(it) for it in subjects if not it & erased)


@settings(max_examples=60)
@given(steps)
@example(
    [("enroll", 0, 0), ("enroll", 0, 1), ("merge", 1, 0), ("join", 1, 1), ("erase", 0, 0), ("add", 1, 0)]
)
@example(
    [("enroll", 0, 0), ("enroll", 0, 1), ("merge", 1, 0), ("join", 1, 1), ("add", 0, 0), ("merge", 0, 0)]
)
def test_both_desks_end_with_everybody_who_was_not_erased(desks, history):
    for desk in desks:
        with desk.database.writing() as connection:
            connection.execute("DELETE FROM subjects")
            connection.execute("DELETE FROM tombstones")
    expected = expected_subjects(*play(desks, history))
    merge(*desks)
    merge(*reversed(desks))
    for desk, other in (desks, reversed(desks)):
        assert sorted(map(sorted, holdings(desk).values())) == expected
        again = merge(desk, other)
        assert again == merging.MergeReport(clashes=again.clashes)
        with desk.database.reading() as connection:
            assert integrity.sample_count(connection) == sum(map(len, expected))
            assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
