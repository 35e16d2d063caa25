import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("quick_keys")


def test_a_rosters_columns_and_alerts_are_kept_listed_and_lifted(crease):
    Path("first.csv").write_text("id;name;Seat;Pay;Barred\n007;One;012;900;yes\n008;Two;013;800;\n")
    Path("later.csv").write_text("id;name;Seat\n007;One;014\n")
    assert "no column" in crease("roster", "first.csv", "--alert-column", "Bared", status=2).stderr
    crease("roster", "first.csv", "--alert-column", "barred", "--skip-column", "pay")
    crease("enroll", "007", "001_0.png", "--consent", "x")
    assert "007 keeps an alert" in crease("roster", "later.csv").stderr
    record = json.loads(crease("subjects", "--json", "--search", "014").stdout)
    assert (record["name"], record["fields"], record["alert"]) == ("One", {"Seat": "014"}, "Barred")
    assert len(record["hands"]) == record["samples"] == 1 and record["last_visit"].endswith("Z")
    crease("alert", "008", "Do not admit")
    crease("alert", "007", "--clear")
    for wrong in (["009", "x"], ["008", " "], ["--clear"]):
        crease("alert", *wrong, status=2)
    assert crease("alert").stdout == "008\tTwo\tDo not admit\n"
    assert crease("fields").stdout == "Seat\n" and not crease("fields", "--remove", "seat").stdout
