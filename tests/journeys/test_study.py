"""Studying the papers on the picture on screen."""

from contextlib import closing
from dataclasses import fields, replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from tests.journeys.driver import PASSPHRASE
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples.analysis import analyse_file
from workstation.workflows.study.constants import constants_named, remember_studied, studied_constants
from workstation.workflows.study.papers import PAPERS
from workstation.workflows.subjects.erasure import erase


def study(operator):
    operator.press("Y")
    assert operator.window.study.is_open
    return operator.window.study.view


def probed(operator, path):
    operator.press("Ctrl+2")
    operator.drop(path)
    return study(operator)


def steps(view):
    return [panel.plot.step for panel in view.grid.panels]


def store(operator, subject_id, path):
    desk = operator.page.context.desk
    enroll(desk, subject_id, analyse_file(path, desk.parameters), "Test", judge=always_flag)


def assert_forgotten(operator):
    view = operator.window.study.view
    assert not view.isVisible() and operator.page.isVisible()
    assert view.analysis is None and not any(grid.panels for grid in view.grids.values())


def templates(desk):
    with desk.database.reading() as connection:
        query = (
            "SELECT template, code FROM templates JOIN index_entries USING (sample_key) ORDER BY sample_key"
        )
        return connection.execute(query).fetchall()


@pytest.mark.smoke
def test_the_steps_follow_a_constant_and_it_can_be_restored(operator, hand_file):
    view = probed(operator, hand_file(1))
    assert steps(view)
    operator.press("W")
    assert "there are none" in view.notes.text()
    before = steps(view)[1].pixels
    field = view.form.fields["width"]
    field.slider.setFocus()
    operator.press("Home")
    assert not np.array_equal(steps(view)[1].pixels, before)
    assert field.restore.isVisible() and "1 changed" in view.tabs.buttons[1].text()
    operator.fill(field.number, "0.7")
    operator.press("Esc")
    assert_forgotten(operator)
    assert studied_constants() == {"legendre": {"width": 0.7}}
    study(operator)
    operator.click(view.form.restore)
    assert np.array_equal(steps(view)[1].pixels, before) and not field.restore.isVisible()
    operator.wait_for(lambda: not studied_constants())


def test_every_paper_method_and_finger_can_be_chosen(operator, hand_file):
    store(operator, "002", hand_file(2))
    view = probed(operator, hand_file(1))
    operator.press("W")
    assert view.notes.text() == "Fitted on 1 enrolled sample."
    middle = steps(view)[1].pixels
    view.fingers.setFocus()
    operator.press("Down")
    assert view.fingers.currentText() == "Ring" and not np.array_equal(steps(view)[1].pixels, middle)
    view.papers.setFocus()
    operator.press("Down")
    view.methods.setFocus()
    for name in PAPERS[1].methods:
        assert view.form.constants.name == name and steps(view)
        operator.press("Down")
    operator.press("W")
    assert view.form.constants.name == "meanshift" and steps(view)


def test_a_step_is_enlarged_beside_its_constants(operator, hand_file):
    view = probed(operator, hand_file(1))
    panel = view.grid.panels[0]
    operator.click(panel.enlarge)
    assert panel.plot.instrument.width() > 0.9 * view.grid.width() and view.form.isVisible()
    operator.press("Esc")
    assert view.isVisible() and not view.grid.enlarger.enlarged


def test_a_failed_sample_is_studied_on_enroll_and_the_visit_goes_on(operator, blank_file, hand_file):
    assert not operator.window.commands["study"].isEnabled()
    operator.admit("001")
    operator.drop(blank_file)
    view = study(operator)
    assert steps(view) and view.notes.text()
    operator.drop(hand_file(1))
    assert_forgotten(operator)
    assert operator.stored() == {"001": 1}


def test_it_does_not_hide_a_question_on_enroll(operator, hand_file):
    store(operator, "001", hand_file(1))
    operator.admit("002")
    operator.drop(hand_file(1, 1))
    assert operator.page.shows_pair and not operator.window.commands["study"].isEnabled()


def test_on_review_it_steps_through_the_samples_and_cannot_judge_them(operator, hand_file):
    for person in (1, 2):
        store(operator, f"00{person}", hand_file(person))
    operator.press("Ctrl+3")
    operator.page.filter.setFocus()
    operator.press("Down")
    view = study(operator)
    first = view.source.text()
    operator.press("D")
    assert view.isVisible() and steps(view) and view.source.text() != first
    assert not any(operator.window.commands[it].isEnabled() for it in ("accept", "reject", "side", "undo"))


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+1", "Y", "a badge"])
def test_it_forgets_the_picture_when_it_is_left(operator, hand_file, keys):
    probed(operator, hand_file(1))
    if keys == "a badge":
        operator.badge("007")
        operator.settle()
    else:
        operator.press(keys)
    assert_forgotten(operator)


def test_the_lock_hides_it(operator, hand_file):
    view = probed(operator, hand_file(1))
    operator.press("Ctrl+Shift+L")
    assert not view.isVisible() and not operator.window.commands["study"].isEnabled()
    operator.enter(PASSPHRASE)
    assert view.isVisible() and steps(view)


def test_an_erasure_by_another_program_closes_it_and_its_unsaved_picture(operator, hand_file):
    store(operator, "001", hand_file(1))
    view = probed(operator, hand_file(1, 1))
    operator.click(view.grid.panels[0].save)
    assert operator.window.findChildren(QFileDialog)
    with closing(Desk.open(operator.database, PASSPHRASE)) as other:
        erase(other, other.subject("001").key)
    operator.wait_for(lambda: not operator.window.study.is_open)
    assert_forgotten(operator)
    operator.wait_for(lambda: not operator.window.findChildren(QFileDialog))


@pytest.mark.parametrize("paper", PAPERS, ids=lambda it: it.finder)
def test_changed_constants_alter_neither_stored_templates_nor_later_ones(
    operator, hand_file, tmp_path, paper
):
    desk = operator.page.context.desk
    desk.parameters = replace(desk.parameters, finder=paper.finder)
    with closing(Desk.create(tmp_path / "plain.db", PASSPHRASE, desk.parameters)) as plain:
        for person in (1, 2):
            enroll(plain, f"00{person}", analyse_file(hand_file(person), plain.parameters), "Test")
        expected = templates(plain)
    for name in (paper.finder, *paper.methods):
        limits = {
            it.name: it.metadata.get("choices") or it.metadata["range"]
            for it in fields(constants_named(name))
        }
        remember_studied(constants_named(name, {constant: limit[-1] for constant, limit in limits.items()}))
    operator.admit("001")
    operator.drop(hand_file(1))
    view = study(operator)
    view.papers.setFocus()
    operator.press("End" if paper is PAPERS[1] else "Home")
    for _ in range(2):
        for field in list(view.form.fields.values())[:2]:
            getattr(field, "slider", field).setFocus()
            operator.press("Left")
        operator.press("W")
    operator.press("Ctrl+N")
    assert paper.methods[0] in studied_constants()
    operator.fill(operator.page.form.subject, "002")
    operator.enter()
    operator.enter("Test")
    operator.drop(hand_file(2))
    assert len(expected) == 2 and templates(desk) == expected
