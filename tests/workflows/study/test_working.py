from dataclasses import fields, replace
from threading import Event

import pytest

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.records import Parameters
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples.analysis import analyse, reanalyse
from workstation.workflows.study import enrolled, working
from workstation.workflows.study.constants import constants_named
from workstation.workflows.study.papers import PAPERS
from workstation.workflows.study.working import Study, Wish

each_paper = pytest.mark.parametrize("paper", PAPERS, ids=lambda it: it.finder)
LUO, XU = PAPERS


def wish(paper, part="finder", **more):
    return Wish(part, constants_named(paper.finder), constants_named(paper.methods[0]), **more)


def extremes(name):
    for it in fields(defaults := constants_named(name)):
        for value in it.metadata.get("choices") or it.metadata["range"]:
            yield replace(defaults, **{it.name: value})


@each_paper
def test_a_paper_shows_steps_for_the_chosen_finger(hand, paper):
    study = Study(hand(1))
    assert study.work_out(wish(paper)).finger == "middle"
    worked = study.work_out(wish(paper, finger="ring"))
    assert worked.steps and worked.finger == "ring"
    assert worked.fingers == ("index", "middle", "ring", "little")


@each_paper
def test_a_failed_picture_shows_the_finders_steps_and_says_why_the_method_has_none(blank, paper):
    study = Study(blank)
    found = study.work_out(wish(paper))
    assert found.steps and found.notes and not found.fingers
    described = study.work_out(wish(paper, "method"))
    assert not described.steps and "needs a finger" in described.notes[0]


def test_a_change_of_the_method_or_the_finger_does_not_detect_again(hand, monkeypatch):
    runs = []
    detect = working.detect
    monkeypatch.setattr(working, "detect", lambda *given: runs.append(given) or detect(*given))
    study = Study(hand(1))
    first = study.work_out(wish(LUO))
    study.work_out(replace(wish(LUO, "method"), method=constants_named("legendre", {"moment_order": 5})))
    study.work_out(wish(LUO, "method", finger="ring"))
    assert study.work_out(wish(LUO)).steps is first.steps
    assert len(runs) == 1
    study.work_out(wish(XU))
    assert len(runs) == 2


def test_corrections_apply_unless_they_are_turned_off(hand):
    study = Study(reanalyse(hand(1), Corrections(fingers={"ring": FingerCorrection(left_out=True)})))
    assert "ring" not in study.work_out(wish(XU)).fingers
    assert "ring" in study.work_out(wish(XU, with_corrections=False)).fingers


def test_a_threshold_that_would_replace_the_finder_is_left_out(hand):
    study = Study(reanalyse(hand(1), Corrections(threshold=("grey", 255))))
    worked = study.work_out(wish(XU))
    assert worked.fingers and "threshold is left out" in worked.notes[-1]
    assert not study.work_out(wish(LUO)).fingers


def test_where_the_finder_fails_the_method_takes_the_fingers_of_the_page(hand, blank, monkeypatch):
    monkeypatch.setattr(working, "refined", lambda *_: blank.detection)
    worked = Study(hand(1)).work_out(wish(XU, "method"))
    assert worked.finger == "middle" and "fingers of the page" in worked.notes[0]


def test_a_fit_takes_a_bounded_number_of_enrolled_samples_or_says_why_none(desk, hand, monkeypatch):
    def note():
        others = enrolled.LatestEnrolled(desk).described(constants_named("legendre"), Event())
        return study.work_out(wish(LUO, "method", others=others)).notes[-1]

    study = Study(hand(1))
    assert "there are none" in note()
    for person in (1, 2, 3):
        enroll(desk, f"00{person}", hand(person), "Test", judge=always_flag)
    monkeypatch.setattr(enrolled, "MOST_SAMPLES", 2)
    assert note() == "Fitted on 2 enrolled samples."


def test_samples_that_were_described_with_other_constants_are_not_fitted_on(desk, hand):
    for person in (2, 3):
        enroll(desk, f"00{person}", hand(person), "Test", judge=always_flag)
    latest = enrolled.LatestEnrolled(desk)
    asked = wish(LUO, "method", others=latest.described(constants_named("legendre"), Event()))
    study = Study(hand(1))
    fitted = study.work_out(asked)
    changed = study.work_out(replace(asked, method=constants_named("legendre", {"width": 0.5})))
    assert changed.awaits_others and not fitted.awaits_others and len(changed.steps) < len(fitted.steps)
    (unwanted := Event()).set()
    assert latest.described(asked.method, unwanted) is None


@pytest.mark.slow
@each_paper
def test_every_constant_works_at_its_limits(hand_png, hand, paper):
    study = Study(analyse(hand_png(1), Parameters()))
    for finder in extremes(paper.finder):
        assert study.work_out(replace(wish(paper), finder=finder)).steps, finder
    for name in paper.methods:
        for method in extremes(name):
            others = [method.describe(hand(person).detection) for person in (2, 3) if method.is_fitted]
            asked = replace(wish(paper, "method"), method=method, others=enrolled.Described(method, others))
            assert study.work_out(asked).steps, method
