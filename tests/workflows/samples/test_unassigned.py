import json
from contextlib import closing

import pytest

from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.evaluation.settings import Settings
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.sources import collect
from workstation.workflows.exports.annotation_export import export_annotations
from workstation.workflows.imports.annotation_import import import_corrections, read_corrections
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import MergeReport, merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.duplicates import find_duplicates
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples import review, unassigned
from workstation.workflows.subjects.erasure import copies_holding, erase

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]
CORRECTED = Corrections(side="right")


@pytest.fixture
def other(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "other" / "other.db"), "secret", Parameters())) as other:
        yield other


def imported(desk, source, **choices):
    return [it for _, it in import_entries(desk, list_source(source, **choices).entries, "study")]


@pytest.fixture
def bring(tmp_path_factory):
    def bring(desk, *analyses):
        folder = tmp_path_factory.mktemp("pictures")
        for number, it in enumerate(analyses):
            (folder / f"{number}.png").write_bytes(it.original)
        return [it.sample_key for it in imported(desk, folder, naming="none")]

    return bring


def stored(desk, key):
    return review.describe(desk, [key])[key]


def correct(desk, key):
    review.store_reanalysed(desk, *review.reanalyse(desk, key, "auto", CORRECTED))


def named(desk, analysis):
    answer = identify(desk, analysis)
    return answer.candidates[0].subject_id if answer.decision == "match" else None


@pytest.mark.smoke
def test_they_wait_and_are_nobody_whatever_is_done_to_them(desk, hand, blank, bring):
    keys = bring(desk, hand(1), hand(1, 1), blank)
    assert sorted(review.queue(desk, "waiting")) == sorted(review.queue(desk, "unassigned")) == keys
    assert bring(desk, hand(1)) == keys[:1]
    correct(desk, keys[0])
    review.accept(desk, keys[0])
    review.reject(desk, keys[1], "smeared")
    review.accept(desk, keys[1])
    assert review.queue(desk, "waiting") == keys[2:]
    assert not any(it.is_vouched or it.flags for it in review.describe(desk, keys).values())
    assert desk.subjects() == [] and not identify(desk, hand(1, 2)).candidates
    assert enroll(desk, "a", hand(1, 2), "agreed").flagged == ()
    enroll(desk, "b", hand(2), "agreed")
    assert find_duplicates(desk) == [] and check(desk).problems == []
    found = collect(Settings(), desk)
    assert [it.subject_id for it in found.samples] == ["a", "b"] and not found.left_out


def test_a_row_with_no_subject_is_reported_unless_it_is_asked_for(desk, hand, tmp_path):
    for person in (1, 2):
        (tmp_path / f"{person}.png").write_bytes(hand(person).original)
    (labels := tmp_path / "list.csv").write_text("file,subject,site\n1.png,a,x\n2.png,,y\n")
    assert [it.kind for it in imported(desk, labels)] == ["ok", "skipped"]
    _, kept = imported(desk, labels, keeps_unnamed=True)
    assert kept.is_unassigned and stored(desk, kept.sample_key).labels == {"site": "y"}
    assert [(it.subject_id, it.labels) for it in list_source(labels, naming="none").entries] == [
        ("", {"site": "x"}),
        ("", {"site": "y"}),
    ]
    assert [it.kind for it in imported(desk, labels, naming="none")] == ["known", "known"]

    correct(desk, kept.sample_key)
    labels.write_text("file,subject\n2.png,b\n")
    assert [it.sample_key for it in imported(desk, labels)] == [kept.sample_key]
    [sample] = desk.samples("b")
    assert (sample.corrections, sample.labels) == (CORRECTED, {"site": "y"})
    assert named(desk, hand(2, 1)) == "b" and check(desk).problems == []


def test_giving_one_to_a_subject_is_checked_as_an_enrollment(desk, hand, bring):
    own, second, strangers, twin = bring(desk, hand(1), hand(1, 1), hand(2), hand(1, 2))
    with pytest.raises(RefusedError, match="No consent"):
        unassigned.assign(desk, own, "a")
    subject = unassigned.assign(desk, own, "a", "signed").subject
    assert {it.purpose for it in desk.consents(subject)} == {"study", "signed"}
    assert unassigned.assign(desk, second, "a").flagged == ()
    review.accept(desk, strangers)  # of its geometry: that vouches for nothing
    assert unassigned.assign(desk, strangers, "a").flagged
    assert review.queue(desk, "waiting").count(strangers) == 1
    assert (named(desk, hand(1, 3)), named(desk, hand(2, 1))) == ("a", None)
    assert [it.kind for it in unassigned.assign(desk, twin, "b", "signed").flagged] == ["duplicate"]
    for refused in (lambda: unassigned.assign(desk, own, "b"), lambda: unassigned.delete(desk, [own])):
        with pytest.raises(RefusedError, match="belongs to subject a"):
            refused()
    assert check(desk).problems == []


def test_enrolling_the_very_image_takes_it_over_with_its_corrections(desk, hand, bring):
    [key] = bring(desk, hand(1))
    correct(desk, key)
    assert enroll(desk, "a", hand(1), "agreed").sample_key == key
    assert stored(desk, key).corrections == CORRECTED and named(desk, hand(1, 1)) == "a"


def test_geometry_and_decisions_go_out_and_come_back(desk, other, hand, bring, tmp_path):
    [key] = bring(desk, hand(1))
    correct(desk, key)
    review.accept(desk, key)
    assert export_annotations(desk, tmp_path / "out").rois > 0
    [record] = json.loads((tmp_path / "out" / "geometry.json").read_text())["samples"]
    assert not record["subject"] and not record["vouched"] and record["corrected"]["fingers"]
    [there] = bring(other, hand(1))
    import_corrections(other, read_corrections(tmp_path / "out"))
    assert (stored(other, there).corrections, stored(other, there).review_state) == (CORRECTED, "accepted")


def test_a_deleted_one_stays_deleted_through_a_restore_and_a_merge(desk, hand, bring, tmp_path):
    gone, kept = bring(desk, hand(1), hand(2))
    backup(desk, copy := tmp_path / "copy.db")
    assert [it.path for it in unassigned.delete(desk, [gone]).copies] == [copy]
    assert merge(desk, copy) == MergeReport(left_out_samples=1)
    desk.close()
    restore(desk.database.path, copy, "secret")
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as restored:
        assert review.queue(restored, "all") == [kept]
        assert bring(restored, hand(1)) != [None]


def test_a_merge_brings_them_and_then_what_either_desk_did(desk, other, hand, bring):
    theirs = bring(other, hand(1), hand(2))
    path = other.database.path
    assert merge(desk, path) == MergeReport(added_samples=2)
    assert merge(desk, path) == MergeReport()
    ours = sorted(review.queue(desk, "unassigned"))
    assert unassigned.consent_of(desk, ours[0]) == unassigned.consent_of(other, theirs[0])

    correct(desk, ours[0])
    unassigned.assign(other, theirs[0], "a", "signed")
    held = enroll(desk, "b", hand(3), "signed").subject
    unassigned.assign(desk, ours[1], "b")
    assert [it.path for it in copies_holding(desk, held.key)] == [path]
    correct(other, theirs[1])
    review.accept(other, theirs[1])
    assert merge(desk, path) == MergeReport(added_subjects=1, updated_samples=2)
    assert [(it.subject_id, it.corrections) for it in review.describe(desk, ours).values()] == [
        ("a", CORRECTED),
        ("b", CORRECTED),
    ]
    assert (named(desk, hand(1, 1)), named(desk, hand(2, 1))) == ("a", None)
    assert check(desk).problems == []


def test_an_erasure_reaches_the_picture_where_it_has_no_subject(desk, other, hand, bring):
    _, kept = bring(desk, hand(1), hand(2))
    bring(other, hand(3))
    assert erase(other, enroll(other, "a", hand(1), "agreed").subject.key).unassigned_count == 1
    assert bring(other, hand(1)) == [None]
    [declined] = merge(desk, other.database.path).not_erased
    assert (declined.subject_key, declined.sample_count) == (None, 1)
    merge(desk, other.database.path, agrees=lambda _: True)
    assert min(review.queue(desk, "all")) == kept and check(desk).problems == []
