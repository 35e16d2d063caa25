import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from workstation.detection.finders import model_files
from workstation.workflows.imports import import_plan
from workstation.workflows.samples import model_download, review


@pytest.fixture
def folder(tmp_path, hand_file, blank_file):
    (folder := tmp_path / "photos").mkdir()
    for source in (hand_file(1), hand_file(2)):
        shutil.copy(source, folder / f"{source.name[:3]}_1.png")
    shutil.copy(blank_file, folder / "003_1.png")
    (folder / "004_1.jpg").write_text("not a picture")
    return folder


def bring_in(operator, folder):
    operator.drop(folder)
    dialog = operator.face_dialog()
    assert dialog.rows.topLevelItem(0).text(0) == "001" and not dialog.confirm.isEnabled()
    operator.enter("Study")
    operator.face(operator.window)


def test_import_reject_accept_and_contact_sheet(operator, folder):
    bring_in(operator, folder)
    page = operator.page
    assert "Left out: 1" in page.transfers.status.text()
    assert operator.headline == "Failed" and "(1)" in operator.window.waiting.text()
    operator.press("Space")
    assert operator.headline == "Failed" and not operator.window.commands["accept"].isEnabled()
    operator.press("X")
    operator.face_dialog()
    operator.enter("Blank page")
    operator.face(operator.window)
    assert operator.headline == "Nothing to review"
    operator.press("C")
    QTest.mouseClick(page.sheet.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(60, 80))
    operator.settle()
    assert operator.headline == "Rejected" and "Blank page" in operator.detail
    operator.press("D")
    operator.press("Space")
    operator.press("A")
    assert operator.headline == "Accepted"


def test_a_cancelled_import_resumes_after_a_restart(operator, folder, monkeypatch):
    run = import_plan.run_import
    job = operator.window.pages[2].transfers.job
    with monkeypatch.context() as patch:
        patch.setattr(import_plan, "run_import", lambda *given: (job.cancel(), run(*given)))
        bring_in(operator, folder)
    assert operator.stored() == {"001": 1}
    operator.quit()
    operator.start()
    operator.press("Ctrl+3")
    operator.click(operator.page.transfers.buttons[0])
    assert operator.stored() == {"001": 1, "002": 1, "003": 1}


def test_dropped_geometry_that_is_not_ours_is_explained(operator, tmp_path):
    (path := tmp_path / "other.json").write_text(json.dumps([1]))
    operator.drop(path)
    assert "not geometry exported" in operator.page.transfers.status.text()


def choose(operator, box, place):
    box.setFocus()
    while box.currentIndex() < place:
        operator.press("Down")


def test_a_labels_file_with_its_own_column_and_an_export(operator, folder, tmp_path):
    (labels := folder / "list.csv").write_text("file;Person\n001_1.png;007\n")
    operator.drop(labels)
    dialog = operator.face_dialog()
    assert "Choose the one" in dialog.summary.text()
    choose(operator, dialog.subject_column, 0)
    operator.fill(dialog.consent, "Study")
    operator.press("Return")
    operator.face(operator.window)
    assert operator.stored() == {"007": 1}
    operator.press("Ctrl+E")
    operator.face_dialog()
    operator.enter(str(tmp_path))
    operator.face_dialog()
    operator.press("Return")
    assert len(list(tmp_path.glob("crease-annotations-*/rois/*_007_*.png"))) == 8


def test_the_finder_is_remembered(operator):
    choose(operator, operator.window.finder.choice, 1)
    operator.quit()
    operator.start()
    assert operator.window.finder.choice.currentText() == "Outline"


def test_the_missing_model_is_fetched_on_a_click(newcomer, tmp_path, monkeypatch):
    (tmp_path / "model.bin").write_bytes(b"weights")
    monkeypatch.setattr(model_files, "SHA256", {"model.bin": hashlib.sha256(b"weights").hexdigest()})
    monkeypatch.setenv("CREASE_MODELS", str(models := tmp_path / "models"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        monkeypatch.setattr(model_download, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        newcomer.start()
        panel = newcomer.window.finder
        assert "8 MB from Google" in panel.note.text() and not models.exists()
        threading.Thread(target=server.handle_request, daemon=True).start()
        newcomer.click(panel.get)
    assert "ready" in panel.note.text() and (models / "model.bin").exists()


def test_steps_do_not_wait_for_a_badge_and_the_rest_of_one_does_nothing(operator, folder):
    bring_in(operator, folder)
    choose(operator, operator.page.filter, 1)
    operator.press("A")
    operator.press("A")
    page = operator.page
    QTest.keyClick(page.stage, Qt.Key.Key_D)
    assert page.count.text() == "2 of 3"
    operator.badge("dh x")
    operator.settle()
    assert page.count.text() == "2 of 3" and not page.editor.sample.analysis.corrections
    assert operator.window.isActiveWindow()
    operator.press("A")
    assert page.count.text() == "1 of 3"


def test_the_queue_returns_after_the_contact_sheet(operator, folder):
    bring_in(operator, folder)
    operator.press("C")
    assert len(operator.page.sheet.listed.keys) == 3
    operator.press("Esc")
    assert operator.page.count.text() == "1 of 1"


def test_undo_takes_back_another_finder_before_the_correction_under_it(operator, folder):
    bring_in(operator, folder)
    page = operator.page
    choose(operator, page.filter, 1)
    operator.press("D")
    operator.press("H")
    choose(operator, page.finder, 1)
    page.stage.setFocus()

    def stored():
        sample = review.describe(page.context.desk, [page.editor.sample.key])[page.editor.sample.key]
        return sample.finder, bool(sample.corrections), page.finder.finder

    assert stored() == ("outline", True, "outline")
    operator.press("Ctrl+Z")
    assert stored() == ("auto", True, "auto")
    operator.press("Ctrl+Z")
    assert stored() == ("auto", False, "auto")


def test_a_sample_leads_to_its_subject(operator, folder):
    shutil.move(folder / "001_1.png", folder / "0003_1.png")  # comes first, and holds the id 003
    shutil.move(folder / "002_1.png", folder / "001_1.png")
    operator.drop(folder)
    operator.face_dialog()
    operator.enter("Study")
    operator.face(operator.window)
    operator.press("U")
    assert (operator.page.title, operator.page.record.form.id.text()) == ("Subjects", "003")


def test_a_decision_can_be_taken_back(operator, folder):
    bring_in(operator, folder)
    operator.press("X")
    operator.face_dialog()
    operator.enter()
    operator.face(operator.window)
    operator.press("Ctrl+Z")
    assert (operator.headline, operator.page.count.text()) == ("Failed", "1 of 1")
    operator.press("Ctrl+Shift+Z")
    assert operator.headline == "Rejected"
