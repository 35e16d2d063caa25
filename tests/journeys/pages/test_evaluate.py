import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from workstation.ui.pages.evaluate.chart import ChartPanel, ChartView
from workstation.ui.pages.evaluate.table import TableView
from workstation.workflows.evaluating import sources
from workstation.workflows.study.constants import constants_named, remember_studied


@pytest.fixture
def folder(tmp_path, hand_png):
    (path := tmp_path / "photos").mkdir()
    for person in (1, 2):
        for sample in (0, 1):
            (path / f"p{person}_{sample}.png").write_bytes(hand_png(person, sample))
    (path / "p2_2.png").write_text("not a picture")
    return path


@pytest.fixture
def researcher(operator):
    operator.press("Ctrl+5")
    assert operator.page.title == "Evaluate"
    return operator


def evaluate(researcher, folder, *, wait=True):
    researcher.drop(folder)
    assert "Images: 5. Subjects: 2." in researcher.face_dialog().summary.text()
    researcher.press("Return", wait=False)
    researcher.window.activateWindow()
    researcher.wait_for(researcher.window.isActiveWindow)
    if wait:
        researcher.settle()


def summary(page):
    return [[cell.text for cell in row] for row in page.results.widget(0).findChild(TableView).table.rows]


def test_from_a_dropped_folder_to_the_worst_pairs_and_a_report(researcher, folder, tmp_path):
    page = researcher.page
    page.choices.methods["pca"].setFocus()
    researcher.press("Space")
    evaluate(researcher, folder)
    elastic, pca = summary(page)
    assert (elastic, pca[0]) == (["elastic", "50%", "too few to measure", "66.67%", "20%"], "pca")
    assert researcher.stored() == {}

    researcher.wait_for(lambda: len(page.findChildren(ChartView)) == 3)
    view = next(it for it in page.findChildren(ChartView) if it.chart.tails)
    researcher.wait_for(view.isVisible)
    tails = view.chart.tails
    for place, subjects in ((tails.lowest_same_hand, 1), (tails.highest_different_hand, 2)):
        position = view.mapFromScene(view.view.mapViewToScene(QPointF(place, 0.5)))
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=position)
        dialog = researcher.face_dialog()
        assert len({it.title.text() for it in dialog.views}) == subjects
        assert all(it.photo.pixels.std() > 10 for it in dialog.views)
        researcher.press("Esc")
        researcher.face(researcher.window)

    researcher.press("Ctrl+S")
    dialog = researcher.face_dialog()
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    researcher.face(researcher.window)
    (report,) = tmp_path.glob("crease-evaluation-*/report.html")
    assert str(report) in page.bar.status.text()

    researcher.drop(report.with_name("run.toml"))
    page.setFocus()
    researcher.press("Space")
    assert "Evaluated" in page.bar.status.text() and summary(page) == [elastic, pca]


def test_the_database_is_the_first_source(researcher, hand_file):
    researcher.press("Space")
    assert "at least two samples" in researcher.page.bar.status.text()
    researcher.press("Ctrl+1")
    researcher.admit("007")
    researcher.drop(hand_file(1, 0), hand_file(1, 1))
    researcher.press("Ctrl+5")
    researcher.press("Space")
    assert "this database. 2 samples" in researcher.page.bar.status.text()
    researcher.press("T")
    researcher.click(researcher.face_dialog().openers[1])
    researcher.face(researcher.window)
    assert researcher.page.title == "Review" and "001_1_right.png" in researcher.detail


def test_a_run_can_be_cancelled(researcher, folder, monkeypatch):
    go, read = threading.Event(), sources.read_photo
    monkeypatch.setattr(sources, "read_photo", lambda path: go.wait(120) and read(path))
    evaluate(researcher, folder, wait=False)
    researcher.wait_for(lambda: "Reading images" in researcher.page.bar.status.text())
    researcher.press("Esc", wait=False)
    go.set()
    researcher.settle()
    assert researcher.page.bar.status.text() == "Cancelled."
    assert researcher.page.evaluation is None


def tables_of(researcher, title, count):
    """Turns to a tab by the mouse."""
    results = researcher.page.results
    tab = next(it for it in range(results.count()) if results.tabText(it) == title)
    QTest.mouseClick(results.tabBar(), Qt.MouseButton.LeftButton, pos=results.tabBar().tabRect(tab).center())
    researcher.wait_for(lambda: len(results.widget(tab).findChildren(TableView)) == count)
    return results.widget(tab).findChildren(TableView)


def test_dropped_scores_stand_beside_a_method_with_the_samples_that_differ(researcher, folder, tmp_path):
    rows = "p1_0;p1_1;0,2", "p2_0;p2_1;0,9", "p1_0;p2_0;0", "p1_0;p2_1;0", "p1_1;p2_0;0,5", "p1_1;p2_1;0"
    (scores := tmp_path / "mine.csv").write_text("\n".join(["first;second;score", *rows]))
    researcher.drop(scores)
    evaluate(researcher, folder)
    assert [(it[0], it[3]) for it in summary(researcher.page)] == [
        ("elastic", "66.67%"),
        ("mine.csv", "33.33%"),
    ]
    _, changed = tables_of(researcher, "Side by side", 2)
    assert [it.text for it in changed.table.rows[0][:2]] == ["p1_1.png", "Worse"]
    changed.setFocus()
    researcher.press("Return")
    (view,) = researcher.face_dialog().views
    assert view.caption.text() == "p1_1.png" and view.photo.pixels.std() > 10
    researcher.press("Esc")


def test_changed_constants_are_used_and_the_run_before_stands_beside(researcher, folder, tmp_path):
    page = researcher.page
    for name in ("elastic", "legendre"):
        researcher.click(page.choices.methods[name])
    evaluate(researcher, folder)
    page.save_in(tmp_path)
    researcher.settle()
    remember_studied(constants_named("legendre", {"feature_length": 2}))
    page.setFocus()
    researcher.press("Space")
    assert "Changed constants of legendre: feature_length = 2." in page.bar.status.text()
    expected = ["parameters.legendre.feature_length", "15", "2"]

    def differences():
        rows = page.evaluation.outcome.differences
        return [[it.key, str(it.before), str(it.after)] for it in rows]

    assert differences() == [expected]
    researcher.press("Space")
    assert differences() == []
    researcher.drop(next(tmp_path.glob("crease-evaluation-*")))
    assert differences() == [expected]
    assert page.results.tabText(page.results.currentIndex()) == "Side by side"
    researcher.click(page.choices.studied)
    page.setFocus()
    researcher.press("Space")
    assert "Changed constants" not in page.bar.status.text()


def test_a_chart_fills_the_page_and_is_saved(researcher, folder, tmp_path):
    page = researcher.page
    evaluate(researcher, folder)
    researcher.wait_for(lambda: sum(it.isVisible() for it in page.findChildren(ChartPanel)) == 2)
    det = page.findChild(ChartPanel)
    researcher.click(det.enlarge)
    assert det.view.width() > 0.9 * page.width()
    researcher.click(det.save)
    dialog = researcher.face_dialog()
    researcher.fill(dialog.findChild(QLineEdit), str(tmp_path / "det.csv"))
    researcher.press("Return")
    researcher.face(researcher.window)
    assert (tmp_path / "det.csv").read_text("utf-8-sig").startswith('Series,"False accepts, %"')
    researcher.press("Esc")
    assert det.view.width() < 0.6 * page.width()
    researcher.press("Z")
    assert page.results.enlarger.isVisible()
    researcher.press("Space")
    assert not page.results.enlarger.isVisible()
