"""Persons 1 and 2 are subjects. Person 3 is a stranger whose left hand is put under an id."""

import json
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.doubts import Doubt
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Parameters
from workstation.matching.search import gallery
from workstation.matching.search.gallery import scores_by_key
from workstation.storage.people import duplicates, record_ids
from workstation.storage.records import NewSample
from workstation.workflows import audit, rebuilding
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports import annotation_export, exporting
from workstation.workflows.imports import annotation_import, importing
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.maintenance.merging import merge_open
from workstation.workflows.recognition import screening
from workstation.workflows.recognition.duplicates import flagged_duplicates, record_different
from workstation.workflows.recognition.enrollment import (
    always_flag,
    cautiously,
    enroll,
    store_sample,
    vouching,
)
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.recognition.own_samples import rescreen
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import analyse, reanalyse
from workstation.workflows.samples.editing import Editor
from workstation.workflows.samples.templates import findings_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]

NO_PARTS = Corrections(
    fingers={name: FingerCorrection(left_out=True) for name in HAND_FINGERS}, palm_left_out=True
)
HELD = {"review"}
NAMED = {"match"}


@pytest.fixture(scope="module")
def left(hand_png):
    return cache(lambda person, sample=0: analyse(hand_png(person, sample, "left"), Parameters()))


@pytest.fixture
def other_desk(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "other.db"), "secret", Parameters())) as desk:
        yield desk


@pytest.fixture
def slipped_in(desk, hand, left):
    enroll(desk, "a", hand(1), "Study")
    return enroll(desk, "a", left(3), judge=always_flag).sample_key


def answers(desk, probe, subject_id="a"):
    return {identify(desk, probe).decision, verify(desk, subject_id, probe).decision}


def imported(desk, source, naming=None):
    return [
        it.kind
        for _, it in importing.import_entries(desk, list_source(source, None, naming).entries, "Study")
    ]


def store_failed(desk, analysis):
    failed = reanalyse(analysis, NO_PARTS)
    assert failed.detection.status == "failed"
    sample = NewSample("a", failed.original, findings_of(failed), corrections=NO_PARTS)
    return store_sample(desk, sample, "Study", always_flag).sample_key


def correct(desk, key, corrections):
    editor = Editor(desk, lambda _: None)
    editor.edit(editor.load(key), lambda _: corrections)
    return editor


def actions(desk):
    return [it.action for it in reversed(audit.entries(desk)) if it.action not in ("search", "verify")]


@pytest.mark.smoke
def test_a_second_hand_names_nobody_until_it_is_accepted(desk, hand, left, slipped_in):
    enroll(desk, "a", left(3, 1))
    assert answers(desk, left(3, 2)) == HELD
    assert answers(desk, hand(1, 1)) == NAMED
    editor = Editor(desk, lambda _: None)
    editor.accept(slipped_in)
    assert answers(desk, left(3, 2)) == NAMED
    editor.undo(None)
    assert answers(desk, left(3, 2)) == HELD
    assert actions(desk)[3:] == ["accept", "vouch", "correction"]


def test_vouching_for_the_true_second_hand_leaves_the_wrong_one_held(desk, left, slipped_in):
    enroll(desk, "a", left(1), judge=vouching(cautiously))
    assert answers(desk, left(1, 1)) == NAMED
    assert not enroll(desk, "a", left(3), judge=vouching(cautiously)).is_vouched_now
    assert answers(desk, left(3, 1)) == HELD


def test_a_faint_likeness_does_not_free_a_hand_that_is_held(desk, hand, monkeypatch):
    def at_least_faint(probe, templates):
        return {key: max(score, 4.0) for key, score in scores_by_key(probe, templates).items()}

    enroll(desk, "a", hand(1), "Study")
    enroll(desk, "a", hand(2), judge=always_flag)
    monkeypatch.setattr(gallery, "scores_by_key", at_least_faint)
    enroll(desk, "a", hand(2, 1), judge=always_flag)
    assert answers(desk, hand(2, 2)) == HELD


def test_a_rejection_that_is_taken_back_does_not_vouch(desk, left, slipped_in):
    editor = Editor(desk, lambda _: None)
    editor.reject(slipped_in, "Wrong person")
    editor.undo(None)
    assert answers(desk, left(3, 1)) == HELD
    assert actions(desk)[2:] == ["reject", "correction"]


@pytest.mark.parametrize("first", ["failed", "rejected"])
def test_a_subject_without_a_usable_sample_is_not_open_to_anybody(desk, hand, left, first):
    if first == "failed":
        store_failed(desk, hand(1))
    else:
        review.reject(desk, enroll(desk, "a", hand(1), "Study").sample_key, "Poor image")
    enroll(desk, "a", left(3))
    assert answers(desk, left(3, 1)) == HELD


def test_a_failed_sample_is_checked_when_it_is_mended(desk, hand, left):
    enroll(desk, "a", hand(1), "Study")
    keys = [store_failed(desk, it) for it in (left(3), hand(1, 1))]
    for key in keys:
        correct(desk, key, Corrections())
    assert answers(desk, left(3, 1)) == HELD
    assert review.queue(desk, "waiting") == keys[:1]
    assert actions(desk).count("correction") == 2


def test_changing_the_side_neither_vouches_nor_hides_a_mismatch(desk, hand, left, slipped_in):
    correct(desk, slipped_in, Corrections(side="right")).undo(None)
    assert answers(desk, left(3, 1)) == HELD
    vouched = enroll(desk, "a", left(1), judge=vouching(cautiously)).sample_key
    editor = correct(desk, vouched, Corrections(side="right"))
    assert review.describe(desk, [vouched])[vouched].flags == {"mismatch"}
    editor.undo(None)
    assert answers(desk, left(1, 1)) == NAMED


def test_a_picture_without_a_side_is_no_bridge_to_the_other_hand(desk, hand, left):
    def sideless(analysis):
        return replace(analysis, template=replace(analysis.template, side=None))

    enroll(desk, "a", hand(1), "Study")
    enroll(desk, "a", sideless(left(3)), judge=vouching(always_flag))
    enroll(desk, "a", left(3, 1), judge=always_flag)
    assert answers(desk, left(3, 2)) == answers(desk, sideless(left(3, 2))) == HELD


def test_samples_that_are_moved_do_not_vouch_for_one_another(desk, hand, left):
    subject = enroll(desk, "a", hand(1), "Study").subject
    keys = [enroll(desk, "b", left(3, it), "Study").sample_key for it in (0, 1)]
    with desk.database.writing() as connection:
        for key in keys:
            record_ids.move_sample(connection, key, subject.key)
        rescreen(connection, keys)
    assert answers(desk, left(3, 2)) == HELD


def test_a_sample_that_is_moved_while_stale_is_checked_when_rebuilt(desk, hand, left):
    subject = enroll(desk, "a", hand(1), "Study").subject
    keys = [
        enroll(desk, f"b{n}", it, "Study", judge=lambda _: "pass").sample_key
        for n, it in enumerate((left(3), hand(1, 1)))
    ]
    with desk.database.writing() as connection:
        for key in keys:
            connection.execute("UPDATE samples SET version = -1 WHERE key = ?", (key,))
            record_ids.move_sample(connection, key, subject.key)
        rescreen(connection, keys)
    assert answers(desk, left(3, 1)) == HELD
    assert review.queue(desk, "waiting") == keys[:1]


def test_a_database_merge_carries_the_state(desk, other_desk, left, slipped_in):
    merge_open(other_desk, desk.database)
    assert answers(other_desk, left(3, 1)) == HELD
    review.accept(desk, slipped_in)
    merge_open(other_desk, desk.database)
    assert answers(other_desk, left(3, 1)) == NAMED


@pytest.mark.parametrize("is_rejected", [False, True])
def test_an_imported_acceptance_does_not_vouch(desk, left, slipped_in, tmp_path, is_rejected):
    annotation_export.export_annotations(desk, tmp_path / "out")
    records = json.loads((tmp_path / "out" / "geometry.json").read_text())["samples"]
    if is_rejected:
        review.reject(desk, slipped_in, "Wrong person")
    accepted = [record | {"review_state": "accepted"} for record in records]
    annotation_import.import_corrections(desk, accepted, replace=True)
    assert "match" not in answers(desk, left(3, 1))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/1.png": (1, "right"), "a/2.png": (3, "left")}, NAMED),
        ({"a_1.png": (1, "right"), "a_2.png": (3, "left")}, HELD),
        ({"a/1.png": (1, "right"), "a/2.png": (3, "left"), "a/3.png": (2, "right")}, HELD),
        ({"a/1.png": (1, "right"), "a/2.png": (2, "right"), "a/3.png": (3, "left")}, HELD),
    ],
)
def test_a_folder_of_one_person_vouches_and_a_file_name_does_not(
    desk, hand_png, left, tmp_path, files, expected
):
    for name, (person, side) in files.items():
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hand_png(person, 0, side))
    imported(desk, tmp_path / "in", "prefix" if "a_1.png" in files else None)
    assert answers(desk, left(3, 1)) == expected


def test_a_labels_file_vouches_only_for_the_subjects_it_makes(desk, hand, hand_file, left, tmp_path):
    enroll(desk, "a", hand(1), "Study")
    rows = [(hand_file(3, 0, "left"), "a"), (hand_file(2), "b"), (hand_file(2, 0, "left"), "b")]
    (tmp_path / "labels.csv").write_text("file,subject\n" + "".join(f"{path},{id}\n" for path, id in rows))
    imported(desk, tmp_path / "labels.csv")
    assert answers(desk, left(3, 1)) == HELD
    assert answers(desk, left(2, 1), "b") == NAMED


@pytest.mark.parametrize("is_accepted", [False, True])
def test_an_export_carries_the_state(desk, other_desk, hand, left, slipped_in, tmp_path, is_accepted):
    mismatch = enroll(desk, "a", hand(2), judge=always_flag).sample_key
    if is_accepted:
        review.accept(desk, slipped_in)
        review.accept(desk, mismatch)
    exporting.export(desk, tmp_path / "out")
    imported(other_desk, tmp_path / "out")
    assert (
        answers(other_desk, left(3, 1)) == answers(other_desk, hand(2, 1)) == (NAMED if is_accepted else HELD)
    )
    assert answers(other_desk, hand(1, 1)) == NAMED


def test_a_mismatch_that_is_exported_alone_stays_held(desk, other_desk, hand, tmp_path):
    first = enroll(desk, "a", hand(1), "Study").sample_key
    enroll(desk, "a", hand(2), judge=always_flag)
    review.reject(desk, first, "Poor image")
    exporting.export(desk, tmp_path / "out")
    imported(other_desk, tmp_path / "out")
    assert answers(other_desk, hand(2, 1)) == HELD


def test_an_export_without_codes_holds_what_was_flagged(desk, other_desk, hand, left, slipped_in, tmp_path):
    exporting.export(desk, tmp_path / "out")
    [path] = (tmp_path / "out").glob("*/subject.json")
    document = json.loads(path.read_text())
    for record in document["samples"]:
        del record["flags"], record["vouched"], record["file_sha256"]
    path.write_text("{")
    assert imported(other_desk, tmp_path / "out") == ["skipped", "skipped"]
    path.write_text(json.dumps(document))
    imported(other_desk, tmp_path / "out")
    assert (answers(other_desk, left(3, 1)), answers(other_desk, hand(1, 1))) == (HELD, NAMED)


def test_a_picture_that_lost_its_place_is_still_the_same_sample(
    desk, other_desk, hand, tmp_path, monkeypatch
):
    for module in (exporting, importing, annotation_export, annotation_import):
        monkeypatch.setattr(module, "without_place", lambda original: original.removesuffix(b"place"))
    key = enroll(desk, "a", analyse(hand(1).original + b"place", Parameters()), "Study").sample_key
    exporting.export(desk, tmp_path / "out")
    assert [it.read_bytes() for it in (tmp_path / "out").glob("*/*.png")] == [hand(1).original]
    assert (imported(desk, tmp_path / "out"), imported(other_desk, tmp_path / "out")) == (["known"], ["ok"])
    for source, target, finger in ((desk, other_desk, "little"), (other_desk, desk, "ring")):
        corrections = Corrections(fingers={finger: FingerCorrection(left_out=True)})
        correct(source, key, corrections)
        annotation_export.export_annotations(source, tmp_path / finger)
        records = annotation_import.read_corrections(tmp_path / finger)
        annotation_import.import_corrections(target, records, replace=True)
        assert target.samples("a")[0].corrections == corrections


def test_a_certain_duplicate_outlasts_the_word_that_they_differ(desk, hand):
    enroll(desk, "a", hand(1), "Study")
    enroll(desk, "b", hand(1, 1), "Study", judge=always_flag)
    record_different(desk, *flagged_duplicates(desk))
    with desk.database.writing() as connection:
        duplicates.unflag(connection, 1, 2)  # as format 1 left it
    assert answers(desk, hand(1, 2), "a") == answers(desk, hand(1, 2), "b") == HELD
    [pair] = flagged_duplicates(desk)
    assert pair.is_judged_different and screening.is_strong(pair.score)


def test_a_moderate_likeness_is_settled_by_that_word(desk, hand):
    keys = [enroll(desk, str(it), hand(it), "Study").subject.key for it in (1, 2)]
    with desk.database.writing() as connection:
        duplicates.flag(connection, *keys, screening.STRONG_SCORE - 1)
    record_different(desk, *flagged_duplicates(desk))
    assert flagged_duplicates(desk) == []


def with_two_hands(analysis):
    return replace(analysis, detection=replace(analysis.detection, doubts=(Doubt.TWO_HANDS,)), template=None)


def test_two_hands_are_neither_stored_nor_named(desk, hand):
    both = with_two_hands(hand(1))
    with pytest.raises(RefusedError, match="Two hands"):
        enroll(desk, "a", both, "Study")
    with pytest.raises(RefusedError, match="Two hands"):
        store_sample(desk, NewSample("a", both.original, findings_of(both)), "Study", always_flag)
    assert desk.subjects() == []
    answer = identify(desk, both)
    assert (answer.decision, answer.candidates) == ("unusable", ())


def test_a_sample_that_a_rebuild_rules_out_waits_with_its_reason(desk, hand, monkeypatch):
    key = enroll(desk, "a", hand(1), "Study").sample_key
    review.accept(desk, key)
    with desk.database.writing() as connection:
        connection.execute("UPDATE samples SET version = -1")
    monkeypatch.setattr(rebuilding, "findings_in", lambda *_: findings_of(with_two_hands(hand(1))))
    assert desk.refresh() == 0
    [sample] = desk.samples("a")
    assert (sample.status, sample.doubts, sample.review_state) == ("failed", (Doubt.TWO_HANDS,), "queued")
    assert identify(desk, hand(1, 1)).candidates == ()
    correct(desk, key, Corrections(side="right"))
    assert answers(desk, hand(1, 1)) == NAMED
