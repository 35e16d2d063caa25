"""What the commands must not pass over in silence."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.workflows.maintenance.test_format_1 import FROZEN
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.imports.import_sources import list_source

pytestmark = pytest.mark.slow

CONSENT = ("--consent", "Study")


def test_a_risk_for_one_call_is_logged_if_it_differs(crease):
    crease("enroll", "a", "001_0.png", *CONSENT, "--db", "d.db")
    for risk, entries in (("0.1%", 0), ("1/100", 1)):
        crease("verify", "a", "001_1.png", "--risk", risk, "--db", "d.db")
        with closing(Desk.open(Path("d.db"), "secret")) as desk:
            assert len(audit.entries(desk, action="risk")) == entries


def test_a_roster_that_names_a_subject_otherwise_is_reported(crease):
    crease("enroll", "a", "001_0.png", *CONSENT)
    for name, is_reported in (("Name One", False), ("NAME ONE", False), ("", False), ("Name Two", True)):
        Path("roster.csv").write_text(f"id,name\na,{name}\nb,{name}\n")
        said = crease("roster", "roster.csv").stderr
        assert ("a is enrolled under another name" in said) == is_reported and "b is" not in said


def test_lifting_the_retention_limit_is_said_only_if_there_was_one(crease):
    crease("enroll", "a", "001_0.png", *CONSENT)
    assert "lifted" not in crease("retention", "--days", "0").stderr
    crease("retention", "--days", "30")
    assert "lifted" in crease("retention", "--days", "0").stderr


def test_erasure_lists_those_whose_labels_mention_the_person(crease):
    rows = "001_0.png,p1,\n002_0.png,p2,twin of P1\n003_0.png,p3,twin of p12\n"
    Path("labels.csv").write_text(f"file,subject,remark\n{rows}")
    crease("import", "labels.csv", *CONSENT)
    assert crease("erase", "p1", "--yes").stdout.endswith("edit them:\n  p2\n")
    assert "people who were erased: 1." in crease("import", "labels.csv", *CONSENT, status=1).stdout


def test_enroll_leaves_out_an_exported_picture_of_somebody_whom_format_1_erased(crease):
    shutil.copy(FROZEN / "desk.db", "old.db")
    [picture] = [it.path for it in list_source(FROZEN / "export").entries]
    assert "was erased" in crease("enroll", "x", str(picture), *CONSENT, "--db", "old.db", status=1).stderr
