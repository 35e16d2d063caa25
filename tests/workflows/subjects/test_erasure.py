import random
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from hashlib import pbkdf2_hmac

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.evaluation.settings import Settings
from workstation.storage.hands import samples
from workstation.storage.people import duplicates, roster, subjects
from workstation.storage.records import Findings, NewSample
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.run import evaluate, save
from workstation.workflows.exports.annotation_export import export_annotations
from workstation.workflows.exports.exporting import export
from workstation.workflows.imports import import_plan
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples.editing import Editor, OpenSample
from workstation.workflows.subjects import erasure
from workstation.workflows.subjects.record_merging import merge_subjects
from workstation.workflows.subjects.subject_editing import edit_subject, move_sample

pytestmark = pytest.mark.slow

PAGE, RESERVED = 4096, 80  # each page ends in its IV and HMAC


def plain_pages(path):
    """Every page of the file and its WAL, free and outdated ones too, decrypted without SQLCipher."""
    # Through another process, since closing a handle here would drop this one's locks.
    read = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    main, wal = (subprocess.check_output([sys.executable, "-c", read, f"{path}{it}"]) for it in ("", "-wal"))
    key = pbkdf2_hmac("sha512", b"secret", main[:16], 256_000, 32)
    pages = [main[at : at + PAGE] for at in range(0, len(main), PAGE)]
    pages += [wal[at + 24 : at + 24 + PAGE] for at in range(32, len(wal), PAGE + 24)]
    plain = []
    for page in pages:
        body, iv = page[16 * page.startswith(main[:16]) : -RESERVED], page[-RESERVED : 16 - RESERVED]
        plain.append(Cipher(algorithms.AES(key), modes.CBC(iv)).decryptor().update(body))
    return b"".join(plain)


@pytest.mark.smoke
def test_no_page_keeps_anything_of_an_erased_person(desk, hand, tmp_path):
    with desk.database.writing() as connection:
        roster.add(connection, {"id-gone": "Name Gone", "id-stays": "Name Stays"})
    taken = [replace(hand(1, n), file_name=f"file-gone-{n}.png") for n in (0, 1)]
    gone = enroll(desk, "id-gone", taken[0], "consent-gone").subject
    twin = enroll(desk, "id-twin", taken[1], "consent-gone", judge=always_flag).subject
    stays = enroll(desk, "id-stays", hand(2), "agreed").subject
    merge_subjects(desk, gone.key, twin.key)
    edit_subject(desk, gone.key, "id-gone", "Name Gone", "note-gone")
    with desk.database.writing() as connection:
        duplicates.flag(connection, gone.key, stays.key, 9)
    identify(desk, hand(1, 2))
    export(desk, tmp_path / "folder-gone", gone.key)
    import_plan.set_unfinished(desk, import_plan.ImportPlan("/photos/plan-gone", "file"))
    words = ["id-gone", "id-twin", "Name Gone", "name gone", "note-gone", "consent-gone", "file-gone"]
    traces = [word.encode() for word in [*words, "folder-gone", "plan-gone"]]
    before = plain_pages(desk.database.path)
    for it in taken:
        traces += [samples.digest_of(it.original), it.template.index_code()]
        for data in (it.original, it.template.to_bytes()):
            pieces = (data[at : at + 64] for at in range(500, len(data) - 64, len(data) // 20))
            traces += (found := [piece for piece in pieces if len(set(piece)) > 20 and piece in before])
            assert len(found) > 5
    assert [trace for trace in traces if trace not in before] == []

    with closing(Desk.open(desk.database.path, "secret")):  # an idle program is no obstacle
        assert erasure.erase(desk, gone.key).is_wiped
        after = plain_pages(desk.database.path)

    assert [trace for trace in traces if trace in after] == []
    assert b"Name Stays" in after
    assert check(desk).problems == []


def test_no_stale_copy_of_an_id_stays_in_a_page_of_an_index(desk):
    """Few ids have such a copy, so those are looked for first."""
    ids = [f"id{number}" for number in random.Random(1).sample(range(10**7, 10**8), 6000)]
    with desk.database.writing() as connection:
        keys = {it: subjects.ensure(connection, it) for it in ids}
    desk.database.empty_wal()
    copies = Counter(re.findall(rb"id\d{8}", plain_pages(desk.database.path)))
    doubled = [it.decode() for it, count in copies.items() if count > 5][:40]  # 2 in the row, 3 in indexes
    assert len(doubled) > 5
    for subject_id in doubled:
        erasure.erase(desk, keys[subject_id])
    left = set(re.findall(rb"id\d{8}", plain_pages(desk.database.path)))
    assert {it.decode() for it in left} == set(ids) - set(doubled)


def test_a_reader_delays_the_wiping_until_it_is_done(desk, hand, monkeypatch):
    monkeypatch.setattr(erasure, "WIPE_WAIT_S", 0)
    key, watch = enroll(desk, "id-gone", hand(1), "agreed").subject.key, erasure.ErasureWatch(desk)
    with desk.database.reader() as reader, reader.reading() as connection:
        samples.find(connection, 1)
        assert not erasure.erase(desk, key).is_wiped
        assert b"id-gone" in plain_pages(desk.database.path)
    assert watch.poll()
    assert b"id-gone" not in plain_pages(desk.database.path)


def test_two_programs_see_each_others_enrollments_and_erasures(desk, hand):
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as other:
        watch = erasure.ErasureWatch(other)
        key = enroll(desk, "1", hand(1), "agreed").subject.key
        enroll(other, "2", hand(2), "agreed")
        assert identify(other, hand(1, 1)).candidates[0].subject_id == "1"
        assert identify(desk, hand(2, 1)).candidates[0].subject_id == "2"
        assert not watch.poll()
        erasure.erase(desk, key)
        assert watch.poll() and not watch.poll()
        assert [it.subject_id for it in identify(other, hand(1, 1)).candidates] == ["2"]
        with pytest.raises(RefusedError, match="no longer"):
            erasure.erase(other, key)


def test_undo_keeps_only_the_steps_of_those_who_stay(desk, hand):
    editor = Editor(desk, lambda _: None)
    stays, gone = (enroll(desk, str(n), hand(n), "agreed") for n in (1, 2))
    for sample in (editor.load(stays.sample_key), editor.load(gone.sample_key), OpenSample(hand(2, 1))):
        editor.edit(sample, lambda _: Corrections(side="right"))
    erasure.erase(desk, gone.subject.key)
    editor.forget_erased()
    assert editor.undo(None).key == stays.sample_key and not editor.can_undo


def test_the_log_names_the_living_and_keeps_only_a_record_id_of_the_erased(desk, hand):
    desk.operator = "operator 2"
    one, two = (enroll(desk, str(n), hand(n), "agreed").subject for n in (1, 2))
    merge_subjects(desk, one.key, two.key, though_hands_differ=True)
    assert [it.subject.subject_id for it in audit.entries(desk, action="enroll")] == ["2", "1"]
    erasure.erase(desk, one.key)
    log = audit.entries(desk)
    assert [it.action for it in log] == ["erase", "merge_records", "enroll", "enroll"]
    assert {(it.operator, it.subject.subject_id, it.subject.name) for it in log} == {("operator 2", None, "")}
    assert audit.entries(desk, limit=2) == log[:2]


def test_erasure_lists_exactly_the_copies_that_hold_the_person(desk, hand, tmp_path):
    first = enroll(desk, "1", hand(1), "agreed")
    backup(desk, tmp_path / "early.db")
    second = enroll(desk, "2", hand(2), "agreed")
    enroll(desk, "2", hand(2, 1))
    backup(desk, tmp_path / "late.db")
    export(desk, tmp_path / "one", first.subject.key)
    export_annotations(desk, tmp_path / "rois")
    save(evaluate(Settings(resamples=100), lambda *_: None, desk), tmp_path / "report", lambda *_: None)
    third = enroll(desk, "3", hand(3), "agreed")
    assert erasure.copies_holding(desk, third.subject.key) == []
    held = erasure.erase(desk, second.subject.key).copies
    assert [it.path.name for it in held] == ["late.db", "rois", "report"]
    move_sample(desk, first.sample_key, third.subject.key)
    held = erasure.erase(desk, third.subject.key).copies
    assert [it.path.name for it in held] == ["early.db", "late.db", "one", "rois", "report"]


def test_the_work_of_an_erasure_does_not_grow_with_the_database(desk):
    def steps_among(first, last):
        findings = Findings(1, "ok", (), 1, "left", b"template", b"code")
        with desk.database.writing() as connection:
            for number in range(first, last):
                samples.add(connection, NewSample(f"{number:05}", None, findings), None)
        key, steps = desk.subject(f"{(first + last) // 2:05}").key, []
        connection.set_progress_handler(lambda: steps.append(1), 10)
        erasure.erase(desk, key)
        connection.set_progress_handler(None, 0)
        return len(steps)

    assert steps_among(0, 1000) * 1.2 > steps_among(1000, 6000)


def test_retention_runs_from_the_latest_consent(desk, hand):
    for number in (1, 2):
        enroll(desk, str(number), hand(number), "agreed")
    with desk.database.writing() as connection:
        connection.execute("UPDATE consents SET given_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-40 days')")
    enroll(desk, "2", hand(2, 1), "agreed again")
    assert erasure.due_for_erasure(desk) == []
    for days, due in ((30, ["1"]), (41, []), (None, [])):
        erasure.set_retention_days(desk, days)
        assert [it.id for it in erasure.due_for_erasure(desk)] == due
    with pytest.raises(RefusedError):
        erasure.set_retention_days(desk, -1)
