"""A roster from text, and subjects with no pictures."""

from workstation.storage.hands import samples
from workstation.storage.records import Findings, NewSample
from workstation.workflows.subjects.roster import read_roster, store_roster

HEADER = "id,name,Born,Seat,alert\n"


def bring(desk, text, *, replace=False):
    (path := desk.database.path.with_name("roster.csv")).write_text(text, encoding="utf-8")
    store_roster(desk, roster := read_roster(path), replace=replace)
    return roster


def add(desk, subject_id, side="left"):
    """Returns the subject's key."""
    sample = NewSample(subject_id, None, Findings(0, "ok", (), 1, side, None, None))
    with desk.database.writing() as connection:
        return samples.subject_key(connection, samples.add(connection, sample, desk.consent_now("agreed")))
