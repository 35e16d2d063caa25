import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from workstation.ui.pages.page import SamplePage


def test_a_failed_sample_is_never_enrolled(operator, blank_file):
    operator.admit("0412")
    operator.drop(blank_file)
    assert "No hand found" in operator.detail
    operator.press("K")
    assert operator.stored() == {}


@pytest.mark.smoke
def test_a_doubtful_sample_needs_the_operators_word(operator, doubtful_file):
    operator.admit("0412")
    operator.drop(doubtful_file)
    assert operator.headline == "Doubtful sample"
    operator.press("Esc")
    operator.press("K")
    assert operator.stored() == {}
    operator.drop(doubtful_file)
    operator.press("K")
    assert operator.stored() == {"0412": 1}


def test_a_photo_that_came_before_consent_waits_for_the_operators_word(operator, hand_file):
    operator.drop(hand_file(1))
    assert operator.page.stage.detection is not None
    operator.admit("0412", "")
    assert "what they agree to" in operator.page.form.state.text()
    operator.enter("Door access")
    assert operator.stored() == {}
    operator.press("K")
    assert operator.stored() == {"0412": 1}


def test_bad_and_repeated_files_are_named_and_do_not_stop_the_rest(operator, hand_file, tmp_path):
    (broken := tmp_path / "broken.jpg").write_text("not a picture")
    operator.admit("0412")
    operator.drop(hand_file(1), broken, hand_file(1), hand_file(1, 1))
    assert operator.headline == "Good sample, 2 of 3"
    assert operator.page.samples.passed_over.text() == f"Not enrolled (2): broken.jpg, {hand_file(1).name}"


def test_a_late_result_never_lands_on_the_next_person(operator, hand_file, monkeypatch):
    release, analyse = threading.Event(), SamplePage.analyse
    monkeypatch.setattr(SamplePage, "analyse", lambda *given: release.wait(30) and analyse(*given))
    operator.admit("first")
    operator.drop(hand_file(1), wait=False)
    operator.press("Ctrl+N")
    operator.admit("second")
    release.set()
    operator.drop(hand_file(2))
    assert operator.stored() == {"second": 1}


def test_an_id_in_use_is_pointed_out(operator, hand_file):
    operator.admit("0412")
    operator.drop(hand_file(1))
    operator.press("Ctrl+N")
    operator.enter("0412")
    assert "already enrolled" in operator.page.form.state.text()


def test_an_id_stays_text_and_bare_keys_type_into_it(operator, hand_file):
    subject_id = "<b>k 1</b> & f"
    operator.admit(subject_id)
    operator.drop(hand_file(1))
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    assert operator.headline == f"Match: {subject_id}"
    assert "&lt;b&gt;" in operator.page.candidates.topLevelItem(0).toolTip(1)
    formats = {label.textFormat() for label in operator.window.findChildren(QLabel) if label.text()}
    assert formats == {Qt.TextFormat.PlainText}
