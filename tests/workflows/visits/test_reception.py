"""Enrolling with no window: a script drives `Reception` as the Enroll page does."""

from dataclasses import replace

import pytest

from workstation.detection.doubts import Doubt
from workstation.workflows import audit
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.editing import Editor, OpenSample
from workstation.workflows.subjects.roster import Lookup, Person
from workstation.workflows.subjects.subject_editing import edit_field
from workstation.workflows.visits.attempt import Attempt
from workstation.workflows.visits.id_status import id_status
from workstation.workflows.visits.reception import Reception


class Driver:
    def __init__(self, desk):
        self.desk = desk
        self.editor = Editor(desk, lambda sample: None)
        self.reception = Reception(desk, self.editor)

    def take(self, analysis):
        return self.reception.take(OpenSample(analysis), self.reception.visit)

    def offer(self, analysis):
        step = self.take(analysis)
        return self.store(step) if isinstance(step, Attempt) else step

    def store(self, attempt):
        """How it was stored, the kind of question that it raised, or "refused"."""
        try:
            return self.reception.note_stored(attempt, attempt.store(self.desk, self.editor))
        except RefusedError as error:
            if question := self.reception.note_refused(attempt, error):
                self.reception.ask(question)
                return question.kind
            return "refused"

    def answer(self, is_same):
        attempt = self.reception.answer(is_same=is_same)
        return attempt and self.store(attempt)

    def stored(self):
        return {subject.id: subject.sample_count for subject in self.desk.subjects()}

    def logged(self, action):
        return [(it.subject.subject_id, it.outcome) for it in audit.entries(self.desk, action=action)]


@pytest.fixture
def driver(desk):
    return Driver(desk)


@pytest.fixture
def reception(driver):
    driver.reception.begin("new", "Door access")
    return driver.reception


@pytest.fixture
def doubtful(hand):
    return replace(hand(1), detection=replace(hand(1).detection, doubts=(Doubt.BLURRED,)))


@pytest.fixture
def duplicate(driver, reception, hand):
    """The visit of "new" has offered the hand of "first"."""
    enroll(driver.desk, "first", hand(1), "Door access")
    assert driver.offer(hand(1, 1)) == "already_enrolled"


def test_a_visit_ends_with_its_third_new_sample(driver, reception, hand, blank):
    visit = reception.visit
    pictures = [hand(1), replace(hand(1), file_name="again"), replace(blank, file_name="blank"), hand(1, 1)]
    assert [driver.offer(it) for it in pictures] == ["counted", "repeated", "failed", "counted"]
    assert reception.end_if_complete() is None
    driver.offer(hand(1, 2))
    assert reception.end_if_complete() is visit and reception.need() == "id"
    assert visit.sample_keys == sorted(it.key for it in driver.desk.samples("new"))
    assert visit.passed_over == ["again", "blank"]


def test_pictures_that_came_together_all_join_the_visit(driver, reception, hand):
    reception.receive([hand(1, number) for number in range(4)])
    while not reception.end_if_complete():
        assert driver.offer(reception.next_picture()) == "counted"
    assert driver.stored() == {"new": 4}


def test_a_doubtful_sample_waits_to_be_kept(driver, reception, doubtful):
    assert driver.offer(doubtful) == "doubtful"
    assert reception.need() == "decision" and driver.stored() == {}
    assert driver.store(reception.keep()) == "counted"
    assert reception.keep() is None


def test_new_pictures_take_the_place_of_a_held_one(driver, reception, doubtful, hand):
    reception.receive([hand(2)])
    driver.offer(doubtful)
    reception.receive([hand(3)])
    assert reception.held is None
    assert [reception.next_picture(), reception.next_picture()] == [hand(3), None]


def test_a_hand_that_came_first_waits_for_a_consent_and_a_word(driver, hand):
    reception = driver.reception
    assert driver.offer(hand(1)) == "held"
    assert reception.take_badge("new") == "names_next"
    reception.withdraw_consent()
    assert reception.need("new") == "owner" and reception.keep() is None
    reception.begin("new", "Door access")
    assert driver.stored() == {}
    assert driver.store(reception.keep()) == "counted"


def test_a_corrected_sample_waits_unless_it_is_on_its_way(driver, reception, hand):
    attempt = driver.take(hand(1))
    assert not reception.hold_corrected(attempt.sample)
    driver.store(attempt)
    assert not reception.hold_corrected(attempt.sample)
    assert reception.hold_corrected(OpenSample(hand(1, 1))) and reception.can_keep


def test_undo_passes_over_the_pictures_behind_a_held_one(driver, reception, doubtful, hand):
    reception.receive([replace(hand(2), file_name="behind")])
    driver.offer(doubtful)
    reception.note_recalled()
    assert not reception.has_unstored and reception.visit.passed_over == ["behind"]


def test_only_another_badge_ends_the_visit_and_drops_its_sample(driver, reception, doubtful):
    driver.offer(doubtful)
    assert reception.take_badge(" new ") == "none" and reception.can_keep
    assert reception.take_badge("other") == "ends_visit"
    assert reception.visit is None and not reception.has_unstored


def test_two_ids_before_a_consent_drop_the_hand(driver, hand):
    driver.offer(hand(1))
    assert driver.reception.take_badge("one", entered_id="two") == "two_ids"
    assert driver.reception.held is None


def test_a_late_sample_stays_with_its_own_visit(driver, reception, hand):
    attempt = driver.take(hand(1))
    reception.next_person()
    reception.begin("next", "Door access")
    assert driver.store(attempt) == "late"
    assert driver.stored() == {"new": 1} and reception.visit.sample_count == 0


def test_a_renamed_record_takes_no_more_samples_under_its_old_id(driver, reception, hand):
    driver.offer(hand(1))
    edit_field(driver.desk, reception.visit.subject_key, "id", "renamed")
    assert driver.offer(hand(1, 1)) == "refused"
    assert driver.stored() == {"renamed": 1}


def test_the_same_person_goes_on_under_their_record(driver, reception, duplicate):
    assert driver.answer(True) == "counted"
    assert reception.visit.subject_id == "first" and driver.stored() == {"first": 2}
    assert driver.logged("decision") == [("first", "same")]


def test_a_different_person_is_asked_about_once(driver, reception, duplicate, hand):
    assert [driver.answer(False), driver.offer(hand(1, 2))] == ["counted", "counted"]
    reception.next_person()
    assert driver.stored() == {"first": 1, "new": 2} and driver.logged("abandoned") == []


def test_a_word_on_a_mismatch_holds_for_one_sample(driver, reception, hand):
    driver.offer(hand(1))
    assert [driver.offer(hand(2)), driver.answer(True)] == ["mismatch", "counted"]
    assert [driver.offer(hand(2, 1)), driver.answer(False)] == ["mismatch", None]
    assert driver.stored() == {"new": 2}


@pytest.mark.parametrize(
    "way", ["cancel", "next_person", "withdraw_consent", "leave_unattended", "note_erasure", "refuse_person"]
)
def test_an_unanswered_duplicate_is_logged_once(driver, reception, duplicate, way):
    getattr(reception, way)()
    assert driver.answer(True) is None
    reception.cancel()
    assert driver.logged("abandoned") == [("first", "refused" if way == "refuse_person" else "")]
    assert driver.stored() == {"first": 1}


def test_a_duplicate_found_after_its_visit_is_logged_and_not_asked(driver, reception, hand):
    enroll(driver.desk, "first", hand(1), "Door access")
    attempt = driver.take(hand(1, 1))
    reception.next_person()
    assert driver.store(attempt) == "refused"
    assert driver.logged("abandoned") == [("first", "")]


def test_only_their_own_erasure_concerns_the_person_at_the_desk(driver, reception, hand):
    driver.offer(hand(1))
    [key] = reception.visit.sample_keys
    assert not reception.forget_samples([key + 1])
    assert reception.forget_samples([key])


@pytest.mark.parametrize(
    ("typed", "found", "before", "after"),
    [
        ("7", Lookup(Person("7", "", 3)), "taken", "joins_record"),
        ("7", Lookup(Person("7", "", 0)), "awaits_consent", "consented"),
        ("7", Lookup(None, (), True), "unlisted", "unlisted"),
        ("ààè", Lookup(), "wrong_layout", "wrong_layout"),
    ],
)
def test_the_status_of_an_id_before_and_after_the_consent(typed, found, before, after):
    assert id_status(typed, found, has_consent=False) == before
    assert id_status(typed, found, has_consent=True) == after
