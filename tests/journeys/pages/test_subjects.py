import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.journeys import handles
from tests.journeys.maintenance import agree, every_word, give_path, menu, other_program, put, until
from workstation.storage.people import subjects
from workstation.ui.pages.page import SamplePage
from workstation.ui.stage.handles import Handle
from workstation.ui.widgets.parts import Thumbnail
from workstation.workflows.subjects.erasure import erase

PEAK = Handle("peak", "index", "proximal")


@pytest.fixture
def keeper(operator, hand_png):
    """At the Subjects page, with two people enrolled."""
    with other_program(operator) as desk:
        put(desk, "0412", hand_png(1), hand_png(1, 1))
        put(desk, "0977", hand_png(2))
    operator.press("Ctrl+4")
    return operator


def search(operator, text):
    operator.face(operator.window)
    operator.press("Ctrl+F")
    operator.press("Delete")
    operator.enter(text)


def erase_elsewhere(operator, subject_id):
    with other_program(operator) as desk:
        erase(desk, desk.subject(subject_id).key)
        left = f"Subjects enrolled: {desk.subject_count()}"
    operator.window.sidebar.gallery.clear()
    until(operator, lambda: operator.window.sidebar.gallery.text() == left)


def test_the_pages_are_in_order_and_the_sidebar_follows_another_program(keeper):
    titles = []
    for number in range(1, 6):
        keeper.press(f"Ctrl+{number}")
        titles.append(keeper.page.title)
    assert titles == ["Enroll", "Identify", "Review", "Subjects", "Evaluate"]
    until(keeper, lambda: keeper.window.sidebar.gallery.text() == "Subjects enrolled: 2")


def test_a_long_list_loads_only_what_is_in_view(operator, monkeypatch):
    with other_program(operator) as desk, desk.database.writing() as connection:
        for number in range(5000):
            subjects.ensure(connection, f"{number:05}")
    with_keys, loaded = subjects.with_keys, []
    monkeypatch.setattr(subjects, "with_keys", lambda *given: loaded.extend(it := with_keys(*given)) or it)
    operator.press("Ctrl+4")
    record = operator.page.record
    assert operator.page.listing.count.text() == "5,000 listed" and record.form.id.text() == "00000"
    operator.press("Down")
    assert record.form.id.text() == "00001"
    operator.press("Return")
    operator.press("Ctrl+End")
    assert record.form.id.text() == "04999"
    search(operator, "0420")
    assert operator.page.listing.count.text() == "11 listed" and record.form.id.text() == "00420"
    search(operator, "nobody")
    assert record.record is None and not operator.window.commands["erase"].isEnabled()
    assert len(loaded) < 2500


def test_edits_are_stored_as_fields_are_left_and_stay_text(keeper):
    record = keeper.page.record
    keeper.fill(record.form.id, "0977")
    keeper.press("Return")
    assert "Another subject" in record.problem.text() and record.form.id.text() == "0412"
    keeper.fill(record.form.id, "../x")
    keeper.fill(record.form.name, "<b>x</b>")
    keeper.fill(record.form.notes, "=1+1\nsecond line")
    search(keeper, "<B>")
    assert (record.form.id.text(), record.form.notes.text()) == ("../x", "=1+1\nsecond line")
    menu(keeper, "erase")
    [title] = [it for it in keeper.face_dialog().findChildren(QLabel) if it.text() == "../x · <b>x</b>"]
    assert title.textFormat() == Qt.TextFormat.PlainText
    keeper.press("Esc")
    keeper.face(keeper.window)
    keeper.fill(record.form.notes, "typed just before quitting")
    keeper.quit()
    with other_program(keeper) as desk:
        stored = desk.subject("../x")
    assert (stored.name, stored.notes) == ("<b>x</b>", "typed just before quitting")


def test_a_sample_is_corrected_and_moved_to_the_right_person(keeper):
    tiles = keeper.page.record.samples.viewport()
    QTest.mouseClick(tiles, Qt.MouseButton.LeftButton, pos=QPoint(40, 80))
    keeper.settle()
    keeper.press("D")
    handles.drag(keeper, PEAK, 12, 0)
    keeper.press("Ctrl+M")
    dialog = keeper.face_dialog()
    assert not dialog.confirm.isEnabled()
    keeper.type("097")
    keeper.settle()
    keeper.press("Return")
    keeper.face(keeper.window)
    assert keeper.stored() == {"0412": 1, "0977": 2} and not keeper.page.stage.isVisible()
    with other_program(keeper) as desk:
        assert [bool(it.corrections) for it in desk.samples("0977")] == [True, False]


def test_hands_that_differ_are_shown_before_a_merge_which_can_be_undone(keeper):
    def ask_to_merge():
        keeper.face(keeper.window)
        search(keeper, "0412")
        menu(keeper, "merge_records")
        picker = keeper.face_dialog()
        keeper.press("Down")
        assert not picker.confirm.isEnabled()  # the record itself
        keeper.press("Down")
        keeper.press("Return")
        return keeper.face_dialog()

    def merge_into_the_other():
        ask_to_merge().kept[0].setFocus()
        keeper.press("Down")
        agree(keeper)
        keeper.face(keeper.window)
        assert keeper.stored() == {"0977": 3}

    dialog = ask_to_merge()
    assert (
        "differ" in dialog.finding.text() and [it.photo.pixels is None for it in dialog.hands] == [False] * 2
    )
    keeper.press("Return")  # a habit merges nothing
    assert len(keeper.stored()) == 2
    merge_into_the_other()
    keeper.click(keeper.page.deeds.buttons[0])
    assert keeper.stored() == {"0412": 2, "0977": 1}
    merge_into_the_other()
    menu(keeper, "audit_log")
    assert keeper.face_dialog().entries.rows[-1][4] == "0412 (now 0977)"
    keeper.press("Esc")
    search(keeper, "0977")
    keeper.click(keeper.page.record.undo_merge)
    agree(keeper)
    assert keeper.stored() == {"0412": 2, "0977": 1} and not keeper.page.record.undo_merge.isVisible()


def test_duplicates_are_found_and_decided_side_by_side(keeper, hand_png):
    with other_program(keeper) as desk:
        put(desk, "0413", hand_png(1, 2))
        put(desk, "0978", hand_png(2, 1))
    menu(keeper, "find_duplicates")
    keeper.face(keeper.window)
    view = keeper.page.duplicates
    assert view.listed.count() == 2 and view.pair.first.photo.pixels is not None
    keeper.press("D")
    assert "stay listed" in keeper.page.deeds.status.text()
    kept, absorbed = view.pair.first.title.text(), view.pair.second.title.text()
    keeper.press("S")
    agree(keeper)
    assert len(stored := keeper.stored()) == 3 and kept in stored and absorbed not in stored
    menu(keeper, "find_duplicates")
    assert [it.is_judged_different for it in view.pairs] == [True]


def test_those_past_the_retention_period_are_listed_until_they_consent_again(keeper):
    with other_program(keeper) as desk, desk.database.writing() as connection:
        connection.execute("UPDATE consents SET given_at = '2001-01-01T00:00:00Z' WHERE subject_key = 2")
    menu(keeper, "retention")
    keeper.face_dialog()
    keeper.enter("365")
    keeper.face(keeper.window)
    page = keeper.page
    page.filter.setFocus()
    keeper.press("Down")
    assert page.filter.currentText() == "Due for erasure (1)" and page.record.form.id.text() == "0977"
    menu(keeper, "record_consent")
    keeper.face_dialog()
    keeper.enter("Canteen")
    assert page.listing.count.text() == "0 listed"
    assert "Canteen" in page.record.form.consents.toPlainText().splitlines()[0]


def test_erasure_is_deliberate_and_lists_the_copies(keeper, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    for name in ("backup", "export_subject"):
        menu(keeper, name)
        give_path(keeper, stick)
    menu(keeper, "erase")
    listed = keeper.face_dialog().copies.toPlainText()
    assert len(copies := list(stick.iterdir())) == 2 and all(str(it) in listed for it in copies)
    keeper.press("Return")
    assert "0412" in keeper.stored()
    search(keeper, "0412")
    menu(keeper, "erase")
    agree(keeper)
    keeper.face(keeper.window)
    assert keeper.stored() == {"0977": 1} and "0412" not in every_word(keeper.window)
    keeper.click(keeper.page.deeds.buttons[0])
    assert str(copies[0]) in keeper.face_dialog().text.toPlainText()


@pytest.mark.parametrize("taken", [2, 3])
def test_no_page_holds_a_person_whom_another_program_erased(operator, hand_file, taken):
    operator.admit("0412")
    operator.drop(*(hand_file(1, sample) for sample in range(taken)))
    handles.drag(operator, PEAK, 12, 0)
    operator.press("Ctrl+2")
    choices = operator.page.choices
    choices.method.setFocus()
    operator.press("End")
    operator.drop(hand_file(1, 3))
    assert choices.gallery._descriptions
    operator.press("Ctrl+3")
    operator.page.filter.setFocus()
    operator.press("Down")
    assert "0412" in operator.detail
    operator.press("Ctrl+4")
    operator.press("Return")
    operator.press("Space")
    handles.drag(operator, PEAK, 12, 0)
    operator.press("Ctrl+M")
    operator.face_dialog()
    erase_elsewhere(operator, "0412")
    window = operator.face(operator.window)
    operator.wait_for(lambda: QApplication.activeModalWidget() is None)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert "0412" not in every_word(window)
    assert all(it.pixels is None for it in window.findChildren(Thumbnail))
    for page in window.findChildren(SamplePage):
        assert page.editor.sample is None and not page.editor.history.can_undo
    assert not choices.gallery._descriptions and not choices._desk._prefetched


def test_an_erasure_drops_the_evaluation_of_the_database(keeper, hand_png):
    with other_program(keeper) as desk:
        put(desk, "0977", hand_png(2, 1))
    keeper.press("Ctrl+5")
    keeper.press("Space")
    assert keeper.page.evaluation
    erase_elsewhere(keeper, "0412")
    assert keeper.page.evaluation is None and not keeper.page.results.count()


def test_an_erasure_leaves_another_persons_visit_alone(keeper, hand_file):
    keeper.press("Ctrl+1")
    keeper.admit("0500")
    keeper.drop(hand_file(3))
    erase_elsewhere(keeper, "0412")
    keeper.drop(hand_file(3, 1))
    assert keeper.stored() == {"0500": 2, "0977": 1}


def test_an_empty_page_says_what_to_do_and_then_shows_the_first_subject(operator, hand_file):
    operator.press("Ctrl+4")
    assert "enroll somebody" in operator.page.record.empty.next_step.text()
    operator.press("Ctrl+1")
    operator.admit("0412")
    operator.drop(hand_file(1))
    operator.press("Ctrl+4")
    assert operator.page.record.record.subject.id == "0412"
