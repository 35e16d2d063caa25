"""The desk works on while the window rebuilds its templates."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.workflows.test_desk import make_stale, named
from workstation.detection.records import Parameters
from workstation.matching.decision import Reason
from workstation.workflows import desk as desk_module
from workstation.workflows import processes, rebuilding
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.duplicates import finish_screening, flagged_duplicates
from workstation.workflows.recognition.enrollment import ConcernError, enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples import review

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def updating(desk, hand, monkeypatch):
    """Three subjects, of whom none has had their turn."""
    for person in (1, 2, 3):
        enroll(desk, str(person), hand(person), "Signed form")
    make_stale(desk)
    monkeypatch.setattr(desk_module, "MOST_WAITED_FOR", 0)
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as opened:
        opened.is_refreshed_in_background = True
        yield opened


def test_nobody_is_called_a_stranger_until_all_can_be_searched(updating, hand):
    for person in (1, 4):
        answer = identify(updating, hand(person, 1))
        assert (answer.decision, answer.ground, answer.candidates) == ("unusable", Reason.UPDATING, ())
        assert "updated for this version: 3" in answer.reason
    updating.refresh()
    assert named(identify(updating, hand(1, 1))) == "1"
    assert identify(updating, hand(4, 1)).decision == "no_match"


def test_a_claim_is_verified_at_once(updating, hand):
    assert named(verify(updating, "2", hand(2, 1))) == "2"
    assert verify(updating, "2", hand(1, 1)).ground is Reason.NOT_THEIRS
    answer = identify(updating, hand(2, 1))
    assert (named(answer), answer.awaited_samples) == ("2", 2)
    assert identify(updating, hand(1, 1)).ground is Reason.UPDATING


def test_a_further_sample_is_checked_against_its_subjects_own(updating, hand):
    assert enroll(updating, "1", hand(1, 1)).flagged == ()
    with pytest.raises(ConcernError, match="Mismatch"):
        enroll(updating, "2", hand(4))


def test_a_duplicate_that_was_enrolled_meanwhile_is_flagged_once_even_after_a_restart(updating, hand):
    again = enroll(updating, "again", hand(1, 1), "Signed form").sample_key
    enroll(updating, "new", hand(4), "Signed form")
    with closing(Desk.open(updating.database.path, "secret", Parameters())) as restarted:
        finish_screening(restarted)
        assert review.queue(restarted, "waiting") == [again]
        assert [(it.first.id, it.second.id) for it in flagged_duplicates(restarted)] == [("1", "again")]
        review.accept(restarted, again)
        finish_screening(restarted)
        assert review.queue(restarted, "waiting") == []


def test_a_run_holds_up_no_search_and_whoever_waits_for_it_may_give_up(updating, hand, monkeypatch):
    monkeypatch.setattr(rebuilding, "COMMIT_EVERY_S", 0)
    has_begun, may_go_on = threading.Event(), threading.Event()

    def linger(done, total):
        has_begun.set()
        may_go_on.wait()

    def give_up(done, total):
        raise InterruptedError(f"{done} of {total}")

    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(updating.refresh, linger)
        try:
            assert has_begun.wait(60)
            assert named(verify(updating, "3", hand(3, 1))) == "3"
            updating.forget_erased()
            with pytest.raises(InterruptedError, match="1 of 3"):
                updating.refresh(give_up)
        finally:
            may_go_on.set()
        assert run.result() == 0
    assert named(identify(updating, hand(2, 1))) == "2"


@pytest.mark.slow
def test_processes_give_the_same_templates(updating, hand, monkeypatch):
    monkeypatch.setattr(processes, "LEAST_IMAGES", 1)
    assert updating.refresh() == 0
    with updating.database.reading() as connection:
        stored = [it for (it,) in connection.execute("SELECT template FROM templates ORDER BY sample_key")]
    assert stored == [hand(person).template.to_bytes() for person in (1, 2, 3)]
