from contextlib import closing

import pytest

from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.storage.errors import WrongPassphraseError
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import MergeReport, merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples import review
from workstation.workflows.subjects.erasure import copies_holding, erase
from workstation.workflows.subjects.record_merging import merge_subjects
from workstation.workflows.subjects.subject_editing import edit_subject, move_sample

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]


@pytest.fixture
def other(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "other" / "other.db"), "secret", Parameters())) as other:
        yield other


def agreeing(listed):
    return True


def counts(desk):
    return {it.id: it.sample_count for it in desk.subjects()}


@pytest.mark.smoke
def test_a_merge_brings_everything_once_and_leaves_the_other_file_alone(desk, other, hand):
    path, first = other.database.path, enroll(other, "1", hand(1), "their note")
    edit_subject(other, first.subject.key, "1", "Name One", "a note")
    review.reject(other, enroll(other, "1", hand(1, 1)).sample_key, "smeared")
    review.store_reanalysed(
        other, *review.reanalyse(other, first.sample_key, "auto", Corrections(side="right"))
    )
    theirs = other.subjects(), other.samples("1"), other.consents(first.subject)
    other.close()
    before = path.read_bytes()

    assert merge(desk, path) == MergeReport(added_subjects=1, added_samples=2)
    assert merge(desk, path) == MergeReport()
    assert (desk.subjects(), desk.samples("1"), desk.consents(desk.subject("1"))) == theirs
    assert identify(desk, hand(1, 2)).decision == "match"
    assert [it.path for it in copies_holding(desk, desk.subject("1").key)] == [path]
    assert check(desk).problems == []
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_shared_id_joins_two_records_only_with_a_shared_image(desk, other, hand):
    for subject_id, ours, theirs in (("1", hand(1), hand(2)), ("3", hand(3), hand(3))):
        enroll(desk, subject_id, ours, "agreed")
        enroll(other, subject_id, theirs, "agreed")
    enroll(other, "4", hand(1, 1), "agreed")
    report = merge(desk, other.database.path)
    assert (report.clashes, report.duplicates) == ([("1", "1 (2)")], [("1", "4")])
    assert merge(desk, other.database.path) == MergeReport(clashes=report.clashes)
    assert counts(desk) == {"1": 1, "1 (2)": 1, "3": 1, "4": 1}
    assert identify(desk, hand(2, 1)).candidates[0].subject_id == "1 (2)"


def test_later_work_comes_over_and_a_disagreement_is_reported(desk, other, hand):
    keys = [enroll(other, "1", hand(1, n), "agreed").sample_key for n in (0, 1)]
    merge(desk, other.database.path)
    review.store_reanalysed(other, *review.reanalyse(other, keys[0], "auto", Corrections(side="right")))
    review.reject(other, keys[1], "smeared")
    review.accept(desk, keys[1])
    report = merge(desk, other.database.path)
    assert (report.updated_samples, len(report.conflicts)) == (1, 1)
    assert desk.samples("1")[0].corrections == Corrections(side="right")
    assert desk.samples("1")[1].review_state == "accepted"
    assert check(desk).problems == []


def test_erasures_hold_in_both_directions_and_through_merged_records(desk, other, hand):
    for subject_id, analysis in (("1", hand(1)), ("1b", hand(1, 1)), ("2", hand(2)), ("3", hand(3))):
        enroll(other, subject_id, analysis, "agreed", judge=always_flag)
    merge(desk, other.database.path)
    erase(desk, merge_subjects(desk, desk.subject("1").key, desk.subject("1b").key).key)
    enroll(other, "1b", hand(1, 2), judge=always_flag)
    erase(other, other.subject("2").key)

    report = merge(desk, other.database.path, agrees=agreeing)
    assert (report.erased_here, report.left_out, counts(desk)) == (1, 2, {"3": 1})
    assert merge(other, desk.database.path, agrees=agreeing).erased_here == 2
    assert counts(other) == {"3": 1}


def test_a_sample_that_was_moved_before_the_erasure_survives_it_at_both_desks(desk, other, hand):
    wrong, right = enroll(other, "1", hand(1), "agreed"), enroll(other, "2", hand(2), "agreed")
    merge(desk, other.database.path)
    move_sample(other, wrong.sample_key, right.subject.key)
    erase(other, wrong.subject.key)
    merge(desk, other.database.path, agrees=agreeing)
    merge(other, desk.database.path)
    assert counts(desk) == counts(other) == {"2": 2}


def test_an_erasure_that_nobody_agreed_to_erases_nobody_now_or_later(desk, other, hand, tmp_path):
    for number in (1, 2):
        enroll(desk, str(number), hand(number), "agreed")
    saved = backup(desk, tmp_path / "saved.db").path
    merge(other, saved)
    erase(other, other.subject("1").key)
    enroll(other, "3", hand(3), "agreed")
    report = merge(desk, other.database.path)
    assert [(it.subject_id, it.sample_count, it.is_whole) for it in report.not_erased] == [("1", 1, True)]
    assert (report.erased_here, counts(desk)) == (0, {"1": 1, "2": 1, "3": 1})
    assert merge(desk, saved) == MergeReport()
    desk.close()
    assert restore(desk.database.path, saved, "secret").erased_count == 0


def test_a_merge_that_is_called_off_at_the_question_brings_nobody(desk, other, hand):
    enroll(desk, "1", hand(1), "agreed")
    erase(other, enroll(other, "theirs", hand(1), "agreed").subject.key)  # the same picture, another record
    enroll(other, "2", hand(2), "agreed")
    with pytest.raises(ZeroDivisionError):
        merge(desk, other.database.path, agrees=lambda _: 1 / 0)
    assert counts(desk) == {"1": 1}
    assert merge(desk, other.database.path, agrees=agreeing).erased_here == 1
    assert counts(desk) == {"2": 1}


def test_a_single_sample_is_not_erased_unasked_either(desk, other, hand):
    enroll(other, "1", hand(1), "agreed")
    stray = enroll(other, "1", hand(2, 1), judge=always_flag).sample_key
    owner = enroll(other, "2", hand(2), "agreed", judge=always_flag).subject
    merge(desk, other.database.path)
    move_sample(other, stray, owner.key)
    erase(other, owner.key)
    listed = merge(desk, other.database.path).not_erased
    assert [(it.subject_id, it.is_whole) for it in listed] == [("1", False), ("2", True)]
    assert counts(desk) == {"1": 2, "2": 1}
    merge(desk, other.database.path, agrees=agreeing)
    assert counts(desk) == {"1": 1}


def test_records_that_were_merged_there_are_merged_here_unless_their_hands_differ(desk, other, hand):
    people = (("1", hand(1)), ("1b", hand(1, 1)), ("2", hand(2)), ("3", hand(3)))
    keys = [enroll(other, *it, "agreed", judge=always_flag).subject.key for it in people]
    merge(desk, other.database.path)
    merge_subjects(other, *keys[:2])
    merge_subjects(other, *keys[2:], though_hands_differ=True)
    report = merge(desk, other.database.path)
    assert report.joined == [("1b", "1")] and "hands differ" in report.conflicts[0]
    assert counts(desk) == {"1": 2, "2": 1, "3": 1}


def test_stale_templates_still_give_duplicates_and_mismatches(desk, other, hand):
    enroll(desk, "1", hand(1), "agreed")
    enroll(other, "2", hand(2), "agreed")
    merge(desk, other.database.path)
    enroll(other, "again", hand(1, 1), "agreed")
    review.accept(other, enroll(other, "2", hand(3), judge=always_flag).sample_key)
    with other.database.writing() as connection:
        connection.execute("UPDATE samples SET version = version - 1")
        connection.execute("UPDATE templates SET template = x'00'")
    assert merge(desk, other.database.path).duplicates == [("1", "again")]
    assert verify(desk, "2", hand(3, 1)).decision == "review"
    assert check(desk).problems == []


def test_another_passphrase_is_asked_for_and_the_file_itself_refused(desk, tmp_path, hand):
    with closing(Desk.create(tmp_path / "far.db", "another", Parameters())) as far:
        enroll(far, "1", hand(1), "agreed")
    with pytest.raises(WrongPassphraseError):
        merge(desk, tmp_path / "far.db")
    assert merge(desk, tmp_path / "far.db", passphrase="another").added_subjects == 1
    with pytest.raises(RefusedError, match="itself"):
        merge(desk, desk.database.path)
