"""Fields and alerts go wherever the record goes, and only a supervisor sends it there."""

import json
import random
import re
from collections import Counter
from contextlib import closing

import pytest

from tests.workflows.subjects.listed_people import HEADER, add, bring
from tests.workflows.subjects.test_erasure import plain_pages
from workstation.storage.people import subjects
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.check_ins.recording import admit
from workstation.workflows.desk import Desk
from workstation.workflows.exports.exporting import export
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.subjects.detail_editing import remove_column, set_alert, set_value
from workstation.workflows.subjects.details import details_of
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.record_merging import merge_subjects, undo_merge
from workstation.workflows.subjects.subject_editing import edit_field, move_sample

pytestmark = pytest.mark.slow

TWO = HEADER + "a,One,1990,,Unpaid\nb,Two,1991,B2,Banned\n"


def held(desk, subject_id):
    details = details_of(desk, subject_id)
    return details and (details.summary, details.alert)


def test_an_id_edit_takes_them_along_and_gives_back_what_was_anothers(desk):
    bring(desk, TWO)
    key = add(desk, "b")
    edit_field(desk, key, "id", "a")
    assert (held(desk, "a"), held(desk, "b")) == (("1990", "Banned; Unpaid"), ("1991 · B2", "Banned"))
    edit_field(desk, key, "id", "z")
    assert (held(desk, "z"), held(desk, "a")) == (("1990", "Banned; Unpaid"), None)


def test_a_merge_of_records_loses_nothing_and_is_undone(desk):
    bring(desk, TWO)
    keys = add(desk, "a"), add(desk, "b")
    set_value(desk, keys[1], "Seat", "C3")
    assert "Born: 1991" in merge_subjects(desk, *keys).notes
    assert held(desk, "a") == ("1990 · C3", "Unpaid; Banned")
    set_alert(desk, keys[0], "Unpaid; Banned; Late")
    undo_merge(desk, *keys)
    assert (held(desk, "a"), held(desk, "b")) == (("1990", "Unpaid; Late"), ("1991 · C3", "Banned; Late"))
    assert desk.subject("a").notes == ""


def test_a_merge_of_databases_fills_fields_and_adds_alerts(desk, tmp_path):
    bring(desk, HEADER + "a,One,1990,,\nb,Two,,,")
    add(desk, "a")
    with closing(Desk.open(backup(desk, tmp_path / "other.db").path, "secret")) as other:
        bring(other, "id,name,Born,Group,alert\na,One,1999,G,Banned\nb,Two,,,Late\nc,,,H,Unpaid\nd,,,,Lost")
        add(other, "c")
    for _ in range(2):
        conflicts = merge(desk, tmp_path / "other.db").conflicts
        assert [it[0] for it in conflicts] == ["a", "d"]
        assert [held(desk, it) for it in "abc"] == [("1990 · G", "Banned"), ("", "Late"), ("H", "Unpaid")]


def test_an_export_holds_them(desk, tmp_path):
    bring(desk, TWO)
    admit(desk, "b", "Passport")
    export(desk, tmp_path / "out", add(desk, "b"))
    written = json.loads(next((tmp_path / "out").rglob("subject.json")).read_text())
    assert (written["fields"], written["alert"]) == ({"Born": "1991", "Seat": "B2"}, "Banned")
    assert [it["reason"] for it in written["check_ins"]] == ["Passport"]


def test_a_restore_brings_back_nothing_of_the_erased(desk, tmp_path):
    bring(desk, HEADER + "a,,a-gone,,a-gone!\nb,,b-gone,,b-gone!\nc,,c-stays,,c-stays!")
    early = add(desk, "a")
    set_value(desk, early, "Seat", "seat-gone")
    backup(desk, tmp_path / "saved.db")
    for key in (early, add(desk, "b")):
        erase(desk, key)
    assert b"-gone" not in plain_pages(desk.database.path)
    desk.close()
    restore(desk.database.path, tmp_path / "saved.db", "secret")
    with closing(Desk.open(desk.database.path, "secret")) as restored:
        assert held(restored, "c") == ("c-stays", "c-stays!")
        assert b"-gone" not in plain_pages(desk.database.path)


def test_no_stale_copy_of_a_value_outlasts_an_erasure(desk):
    """Few values have such a copy, so those are looked for first."""
    numbers = random.Random(1).sample(range(10**7, 10**8), 2500)
    with desk.database.writing() as connection:
        keys = {it: subjects.ensure(connection, f"id{it}") for it in numbers}
    for part in (numbers[::2], numbers[1::2]):
        bring(desk, HEADER + "".join(f"id{it},,born{it},seat{it},\n" for it in part))
    desk.database.empty_wal()
    copies = Counter(map(int, re.findall(rb"(?:born|seat)(\d{8})", plain_pages(desk.database.path))))
    doubled = [it for it, count in copies.most_common(12) if count > min(copies.values())]
    assert len(doubled) == 12
    for number in doubled:
        erase(desk, keys[number])
    plain = plain_pages(desk.database.path)
    assert [it for it in doubled if str(it).encode() in plain] == []


def test_an_operator_has_no_way_round_the_guards(desk, tmp_path):
    bring(desk, HEADER + "listed,Listed,1990,,")
    one, two, three = (add(desk, it) for it in "abc")
    merge_subjects(desk, one, three)
    other = backup(desk, tmp_path / "other.db").path
    desk.role = "operator"
    for subject_id in ("typo", "a", "mended"):
        edit_field(desk, one, "id", subject_id)
    before = desk.subjects()
    for deed in (
        lambda: merge_subjects(desk, one, two),
        lambda: undo_merge(desk, one, three),
        lambda: merge(desk, other),
        lambda: export(desk, tmp_path / "out"),
        lambda: move_sample(desk, desk.samples("b")[0].key, one),
        lambda: remove_column(desk, "Born"),
        *(lambda it=it: edit_field(desk, two, "id", it) for it in ("a", "c", "listed")),
    ):
        with pytest.raises(NotAllowedError):
            deed()
    assert desk.subjects() == before and not (tmp_path / "out").exists()
