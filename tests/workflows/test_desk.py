from contextlib import closing

import pytest

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.records import Parameters
from workstation.workflows.demo import Demo, demo_subject_id
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import analyse

pytestmark = pytest.mark.usefixtures("quick_keys")


def named(answer):
    return answer.candidates[0].subject_id if answer.decision == "match" else None


def make_stale(desk):
    with desk.database.writing() as connection:
        connection.execute("UPDATE samples SET version = -1")
        connection.execute("UPDATE index_entries SET version = -1")
        connection.execute("UPDATE templates SET template = x'00'")


def test_the_enrolled_are_named_and_strangers_are_not(desk, hand, blank):
    assert identify(desk, hand(1)).decision == "no_match"
    enroll(desk, "001", hand(1), "Signed form")
    enroll(desk, "002", hand(2), "Signed form")
    assert named(identify(desk, hand(2, 1))) == "002"
    assert named(identify(desk, hand(3))) is None
    assert identify(desk, blank).decision == "unusable"
    assert verify(desk, " 002", hand(2, 1)).decision == "match"
    assert verify(desk, "001", hand(2, 1)).decision != "match"
    with pytest.raises(RefusedError, match="No subject"):
        verify(desk, "2", hand(2, 1))


def test_a_new_subject_needs_consent_and_a_usable_sample(desk, hand, blank):
    with pytest.raises(RefusedError, match="consent"):
        enroll(desk, "001", hand(1), "  ")
    with pytest.raises(RefusedError, match="No hand"):
        enroll(desk, "001", blank, "Signed form")
    assert desk.subjects() == []
    enroll(desk, "001", hand(1), "Signed form")
    subject = enroll(desk, "001", hand(1, 1)).subject
    assert subject.sample_count == 2
    assert [(it.purpose, it.operator) for it in desk.consents(subject)] == [("Signed form", desk.operator)]


def test_an_image_is_stored_once(desk, hand):
    assert enroll(desk, "é1", hand(1), "Signed form").is_new
    assert not enroll(desk, "\ufeff e\u03011\u00a0", hand(1), "Signed form").is_new
    with pytest.raises(RefusedError, match="already stored"):
        enroll(desk, "002", hand(1), "Signed form")
    assert [(subject.id, subject.sample_count) for subject in desk.subjects()] == [("é1", 1)]


@pytest.mark.parametrize("subject_id", ["", " \t", "a\x1bb", "x" * 201])
def test_unusable_ids_are_refused(desk, hand, subject_id):
    with pytest.raises(RefusedError, match="subject id"):
        enroll(desk, subject_id, hand(1), "Signed form")


def test_two_desks_see_each_others_changes(desk, hand):
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as other:
        assert named(identify(other, hand(1, 1))) is None
        enroll(desk, "001", hand(1), "Signed form")
        assert named(identify(other, hand(1, 1))) == "001"
        with desk.database.writing() as connection:
            connection.execute("DELETE FROM subjects")
        assert identify(other, hand(1, 1)).candidates == ()


def test_stale_templates_are_rebuilt_with_their_corrections(desk, hand):
    corrections = Corrections(fingers={"little": FingerCorrection(left_out=True)})
    corrected = analyse(hand(1).original, Parameters(), corrections)
    key = enroll(desk, "001", corrected, "Signed form").sample_key
    make_stale(desk)
    assert identify(desk, hand(1, 1)).candidates[0].subject_id == "001"
    with desk.database.reading() as connection:
        assert connection.execute("SELECT template FROM templates").fetchone() == (
            corrected.template.to_bytes(),
        )
    assert desk.load_sample(key).corrections == corrections


@pytest.mark.parametrize("lost_original", [True, False])
def test_a_template_that_cannot_be_rebuilt_is_reported(desk, hand, blank, lost_original):
    enroll(desk, "001", hand(1), "Signed form")
    make_stale(desk)
    with desk.database.writing() as connection:
        connection.execute("UPDATE originals SET image = ?", (b"" if lost_original else blank.original,))
    for _ in range(2):
        answer = identify(desk, hand(1, 1))
        assert answer.unsearched_samples == 1
        assert "could not be searched" in answer.reason


@pytest.mark.slow
def test_the_demo_has_subjects_and_strangers_and_leaves_nothing():
    with closing(Demo()) as demo:
        walk_ups = [demo.next_hand() for _ in range(3)]
        names = [named(identify(demo.desk, analyse(it.original, demo.desk.parameters))) for it in walk_ups]
        assert names == [demo_subject_id(walk_ups[0].person), demo_subject_id(walk_ups[1].person), None]
        assert demo.hand_of("new").person == demo.hand_of("new").person == demo.next_hand().person
    assert not demo.desk.database.path.parent.exists()


def test_a_login_without_a_name_can_open_a_desk(desk, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: {}["no such user"])
    assert Desk(desk.database).operator == "unknown"


def test_an_image_that_is_stored_but_not_searched_does_not_pass_for_enrolled(desk, hand):
    review.reject(desk, enroll(desk, "001", hand(1), "Signed form").sample_key, "smeared")
    with pytest.raises(RefusedError, match="not searched"):
        enroll(desk, "001", hand(1))


def test_a_sample_that_resists_rebuilding_waits_in_review_until_it_is_mended_or_rejected(desk, hand):
    mended, rejected = (enroll(desk, str(n), hand(n), "Signed form").sample_key for n in (1, 2))
    make_stale(desk)
    with desk.database.writing() as connection:
        connection.execute("UPDATE originals SET image = x''")
    assert desk.refresh() == 2 and sorted(review.queue(desk, "waiting")) == [mended, rejected]
    review.reject(desk, rejected, "lost")
    assert desk.refresh() == 1
    with desk.database.writing() as connection:
        connection.execute("UPDATE originals SET image = ? WHERE sample_key = ?", (hand(1).original, mended))
    answer = identify(Desk(desk.database, Parameters()), hand(1, 1))
    assert (named(answer), answer.unsearched_samples, review.queue(desk, "waiting")) == ("1", 0, [])
