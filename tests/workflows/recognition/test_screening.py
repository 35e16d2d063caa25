import csv
from contextlib import closing

import pytest

from workstation.detection.records import Parameters
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.recognition import enrollment, screening
from workstation.workflows.recognition.duplicates import (
    find_duplicates,
    flagged_duplicates,
    nearest_samples,
    record_different,
)
from workstation.workflows.recognition.enrollment import ConcernError, always_flag, enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples import review
from workstation.workflows.subjects.subject_editing import move_sample


@pytest.mark.parametrize("most_latecomers", [0, 256])
@pytest.mark.parametrize(("subject_id", "person", "kind"), [("b", 1, "duplicate"), ("a", 2, "mismatch")])
def test_what_another_program_enrolls_during_the_search_is_checked(
    desk, hand, monkeypatch, subject_id, person, kind, most_latecomers
):
    def search_and_be_overtaken(*given):
        monkeypatch.setattr(enrollment, "search_others", screening.search_others)
        found = screening.search_others(*given)
        with closing(Desk.open(desk.database.path, "secret", Parameters())) as other:
            enroll(other, "a", hand(1), "Study")
        return found

    monkeypatch.setattr(screening, "MOST_LATECOMERS", most_latecomers)
    monkeypatch.setattr(enrollment, "search_others", search_and_be_overtaken)
    with pytest.raises(ConcernError) as refusal:
        enroll(desk, subject_id, hand(person, 1), "Study")
    assert [concern.kind for concern in refusal.value.concerns] == [kind]
    assert [(it.id, it.sample_count) for it in desk.subjects()] == [("a", 1)]


def test_a_flag_names_nobody_and_lasts_until_it_is_judged(desk, hand):
    first = enroll(desk, "earlier", hand(1), "Study").sample_key
    key = enroll(desk, "later", hand(1, 1), "Study", judge=always_flag).sample_key
    review.detect_again(desk, key, "auto")
    assert review.queue(desk, "waiting") == [key]
    assert review.describe(desk, [key])[key].flags == {"duplicate"}
    [pair] = flagged_duplicates(desk)
    assert nearest_samples(desk, pair) == (first, key)
    record_different(desk, pair)
    review.accept(desk, key)
    assert review.queue(desk, "waiting") == []


def test_a_second_picture_of_a_wrong_hand_names_nobody_either(desk, hand):
    enroll(desk, "a", hand(1), "Study")
    keys = [enroll(desk, "a", hand(2, it), judge=always_flag).sample_key for it in (0, 1)]
    assert sorted(review.queue(desk, "waiting")) == keys
    review.reject(desk, keys[0], "Wrong person")
    assert identify(desk, hand(2, 2)).decision == "review"
    assert not enroll(desk, "a", hand(1, 1)).flagged
    review.accept(desk, keys[1])
    assert not enroll(desk, "a", hand(2, 2)).flagged


def test_a_claim_is_not_verified_by_a_hand_that_a_flagged_duplicate_holds_too(desk, hand):
    enroll(desk, "earlier", hand(1), "Study")
    enroll(desk, "later", hand(2), "Study")
    key = enroll(desk, "later", hand(1, 1), judge=always_flag).sample_key
    review.accept(desk, key)
    assert [verify(desk, it, hand(1, 2)).decision for it in ("earlier", "later")] == ["review", "review"]
    assert verify(desk, "later", hand(2, 1)).decision == "match"
    review.reject(desk, key, "Wrong person")
    assert verify(desk, "earlier", hand(1, 2)).decision == "match"


def searches_in_finding_duplicates(desk):
    totals = [0]
    pairs = find_duplicates(desk, lambda _, total: totals.append(total))
    return totals[-1], {(it.first.id, it.second.id) for it in pairs}


def test_finding_duplicates_searches_only_what_changed_or_is_flagged(desk, hand):
    for subject_id, person, sample in (("a", 1, 0), ("a", 1, 1), ("b", 2, 0), ("c", 3, 0)):
        enroll(desk, subject_id, hand(person, sample), "Study")
    assert searches_in_finding_duplicates(desk) == (0, set())
    moved = desk.samples("a")[1].key
    move_sample(desk, moved, desk.subject("b").key)
    enroll(desk, "d", hand(4), "Study")  # must not hide the move
    assert searches_in_finding_duplicates(desk) == (2, {("a", "b")})
    review.reject(desk, moved, "Wrong person")
    assert searches_in_finding_duplicates(desk) == (2, set())
    assert searches_in_finding_duplicates(desk) == (0, set())


def test_a_stopped_search_for_duplicates_keeps_what_it_found(desk, hand):
    def stop(done, total):
        raise InterruptedError

    for subject_id, person, sample in (("a", 1, 0), ("a", 1, 1), ("b", 2, 0)):
        enroll(desk, subject_id, hand(person, sample), "Study")
    move_sample(desk, desk.samples("a")[1].key, desk.subject("b").key)
    with pytest.raises(InterruptedError):
        find_duplicates(desk, stop)
    assert [(it.first.id, it.second.id) for it in flagged_duplicates(desk)] == [("a", "b")]


def test_previews_are_not_logged(desk, hand):
    identify(desk, hand(1), is_preview=True)
    identify(desk, hand(1))
    assert [(it.action, it.outcome) for it in audit.entries(desk)] == [("search", "no_match")]


def test_the_real_duplicates_are_found_and_no_others(shared_data, tmp_path):
    labels = shared_data / "desk" / "labels.csv"
    people = {row["listed_as"]: row["subject"] for row in csv.DictReader(labels.read_text().splitlines())}
    merged = {frozenset((a, b)) for a in people for b in people if a != b and people[a] == people[b]}
    with closing(Desk.create(tmp_path / "real.db", "secret")) as desk:
        outcomes = [
            it for _, it in import_entries(desk, list_source(labels, "listed_as", None).entries, "Study")
        ]
        assert not any("Mismatch" in outcome.reason for outcome in outcomes)
        for find in (flagged_duplicates, find_duplicates):
            assert {frozenset((it.first.id, it.second.id)) for it in find(desk)} == merged
